import { join } from "node:path";
import { pino } from "pino";
import { expect, onTestFinished } from "vitest";
import { createRegistry } from "../../src/registry/registry.ts";
import { createRunner } from "../../src/runners/run-agent.ts";
import { createSandbox } from "../../src/sandbox/sandbox.ts";
import { FIXTURES, tempDir } from "../sandbox/machine.ts";
import { folderOf } from "../support/lead.ts";

const log = pino({ level: "silent" });
const registry = createRegistry({ agentDirs: [FIXTURES], log });

/** A fixture agent. It counts as built in, so that it runs at every level. */
export const fixture = (name, changes = {}) => ({ ...registry.agent(name), builtIn: true, ...changes });

/** An agent that is one piece of JavaScript, with `fs` and `input` at hand. */
export function script(code, changes) {
  const start = 'const fs = require("fs"), input = JSON.parse(fs.readFileSync(0, "utf8"));';
  return fixture("echo", { command: ["node", "-e", `${start}\n${code}`], ...changes });
}

export const shell = (code, changes) => fixture("echo", { command: ["sh", "-c", code], ...changes });

export function setUp(isolation = "auto") {
  const dir = tempDir();
  const sandbox = createSandbox({ isolation, scratchDir: join(dir, "slots"), hidden: [dir], log });
  onTestFinished(() => sandbox.close());
  const runAgent = createRunner({ sandbox, stateDir: dir, defaults: { timeoutSeconds: 30, memoryMb: 256 }, log });
  const base = { runId: "r1", text: "", files: [], sender: { id: "t:1", name: "Ann" }, resultDir: join(dir, "result") };
  const run = (agent, request, context) =>
    runAgent(agent, { ...base, ...request }, { signal: new AbortController().signal, emit() {}, ...context });
  return { dir, sandbox, run };
}

/** Reads agents from a folder of these files. The result gives one by its name. */
export function agentsOf(files, variables = {}) {
  const dir = folderOf(files);
  const env = { file: join(dir, ".env"), read: () => ({ variables, forbidden: [] }) };
  const own = createRegistry({ agentDirs: [dir], env, log });
  expect(own.problems()).toEqual([]);
  return own.agent;
}
