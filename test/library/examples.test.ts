// Compiles and runs the examples against the built package, as a project that depends on it would.
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, it, onTestFinished } from "vitest";
import { FakeModel } from "../fakes/model.ts";
import { tempDir } from "../support/bridge.ts";
import { call, lastText } from "../support/lead.ts";
import { draw, makePdf } from "../support/pdf.ts";
import { writeConfig } from "../support/program.ts";

const root = join(import.meta.dirname, "../..");

/** Resolves with its output once it has exited by itself, which it does only if `stop` left nothing running. */
async function runExample(name: string, dir: string) {
  mkdirSync(join(dir, "node_modules"));
  symlinkSync(root, join(dir, "node_modules/deerbridge"));
  writeFileSync(join(dir, "package.json"), '{"type": "module"}');
  cpSync(join(root, "examples", `${name}.ts`), join(dir, `${name}.ts`));
  const flags = ["--strict", "--module", "nodenext", "--target", "es2022"];
  await execa("tsc", [...flags, `${name}.ts`], { cwd: dir, preferLocal: true, localDir: root });
  const options = { cwd: dir, extendEnv: false, env: { PATH: process.env.PATH }, timeout: 45_000 };
  return (await execa(process.execPath, [`${name}.js`], options)).stdout;
}

it.each(["embed", "embed-custom"])("shows examples/%s.ts in the manual as it is", (name) => {
  const example = readFileSync(join(root, "examples", `${name}.ts`), "utf8");
  expect(readFileSync(join(root, "docs/library.md"), "utf8")).toContain(example);
});

it("highlights a PDF twice in one thread", async () => {
  const dir = tempDir();
  writeFileSync(join(dir, "agreement.pdf"), makePdf([draw("The payment follows the notice.")]));
  expect(await runExample("embed", dir)).toMatch(/payment.*\.pdf: \d+ bytes.*notice/s);
});

it("answers on a custom channel, with a custom tool", async () => {
  const dir = tempDir();
  const model = await FakeModel.start();
  onTestFinished(() => model.close());
  writeConfig(dir, { models: [{ name: "main", provider: "openai-compatible", model: "m", base_url: model.url }] });
  model.reply(call("count_stock", { item: "bolt" }));
  model.respond((request) => `We have **${lastText(request)}**.`);
  expect(await runExample("embed-custom", dir)).toBe("lobby: We have 42 in stock.");
});
