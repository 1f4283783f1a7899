import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { scratchDir } from "../../support/pdf-agent.ts";

export const AGENT_DIR = join(import.meta.dirname, "../../../dist/agents/table");

export function upload(content: string | Uint8Array, name = "t.csv") {
  const path = join(scratchDir(), "upload");
  writeFileSync(path, content);
  return { path, name, media_type: "text/csv" };
}

/** Runs the built agent as the bridge does. */
export async function runTable(content: string | Uint8Array, text = "", fields = {}, nodeFlags: string[] = []) {
  const out = join(scratchDir(), "out");
  mkdirSync(out);
  const input = JSON.stringify({ text, files: [upload(content)], output_dir: out, ...fields });
  const { stdout } = await execa(process.execPath, [...nodeFlags, join(AGENT_DIR, "main.mjs")], { input });
  const lines = (name: string) => readFileSync(join(out, name), "utf8").trim().split("\r\n");
  return { ...JSON.parse(stdout), names: readdirSync(out).sort(), lines };
}
