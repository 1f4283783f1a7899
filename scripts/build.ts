// Builds dist/: the program, and one self-contained folder for each built-in agent.
import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { buildAgent } from "./build-agent.ts";

const root = join(import.meta.dirname, "..");

async function buildProgram(): Promise<void> {
  await build({
    absWorkingDir: root,
    entryPoints: { cli: "src/cli/main.ts" },
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    packages: "external",
    platform: "node",
    format: "esm",
    target: "node20",
    logLevel: "warning",
  });
}

const agents = (await readdir(join(root, "agents"))).filter((name) =>
  existsSync(join(root, "agents", name, "agent.yaml")),
);
await Promise.all([buildProgram(), ...agents.map((name) => buildAgent(root, name))]);
