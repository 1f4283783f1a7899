// Follows the docs as a reader does: writes each file that they show, and types each command.
import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../sandbox/machine.ts";
import { folderOf } from "../support/lead.ts";
import { needPrograms } from "../support/programs.ts";

function readPage(page) {
  const blocks = [...readFileSync(join(ROOT, "docs", page), "utf8").matchAll(/^```(\w*)\n(.*?)^```$/gms)];
  const [files, commands, others] = [{}, [], []];
  for (const [, language, body] of blocks) {
    const [, path, source] = /^(?:#|\/\/) (my-agents\/\S+)\n(.*)/s.exec(body) ?? [];
    if (path) files[path] = source;
    else if (language === "console") commands.push(...body.split(/^\$ /m).slice(1));
    else others.push([language, body]);
  }
  return { files, commands, others };
}

/** `…` stands for anything, and white space for any white space. */
const patternOf = (shown) =>
  new RegExp(
    `^${shown
      .trim()
      .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
      .replace(/\s+/g, "\\s+")
      .replaceAll("…", ".*")}$`,
    "s",
  );

test.for(["writing-agents.md", "agents.md"])("every command in %s prints what it shows", (page, context) => {
  needPrograms(context, "python3");
  const { files, commands } = readPage(page);
  const dir = folderOf(files);
  cpSync(join(ROOT, "examples/lease.txt"), join(dir, "examples/lease.txt"));
  const env = { PATH: process.env.PATH, NODE: process.execPath, CLI: join(ROOT, "dist/cli.js") };
  expect(commands.length).toBeGreaterThan(3);
  for (const command of commands) {
    const [line, ...shown] = command.split("\n");
    const script = `deerbridge() { "$NODE" "$CLI" "$@"; }; ${line}`;
    const { stdout, stderr } = spawnSync("sh", ["-c", script], { cwd: dir, env, encoding: "utf8" });
    expect(stdout.trim(), `${line}\n${stderr}`).toMatch(patternOf(shown.join("\n")));
  }
});

test("the guide shows nothing that is not run, and examples/ holds the same files", () => {
  const { files, others } = readPage("writing-agents.md");
  const examples = join(ROOT, "examples");
  const kept = readdirSync(examples, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.parentPath !== examples)
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => [join("my-agents", relative(examples, path)), readFileSync(path, "utf8")]);
  expect([files, others]).toEqual([Object.fromEntries(kept), []]);
});
