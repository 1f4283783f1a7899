import { randomUUID } from "node:crypto";
import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { treeOf } from "../../src/sandbox/process/tree.ts";
import { WarmPools } from "../../src/sandbox/warm.ts";
import { countProcesses, tempDir } from "../sandbox/machine.ts";
import { fixture, setUp } from "./setup.ts";

afterEach(() => vi.useRealTimers());

const until = (read) => expect.poll(read, { timeout: 15_000 });

/** An agent that tells which version of its code it loaded, and when. It is ready once its title is the mark. */
function warmAgent(warm = 1) {
  const [dir, mark] = [tempDir(), randomUUID().slice(0, 8)];
  const write = (version) =>
    writeFileSync(
      join(dir, "main.cjs"),
      `const loadedMs = Date.now(); process.title = "${mark}"; require("fs").readFileSync(0);
      console.log(JSON.stringify({ version: ${version}, loadedMs }));`,
    );
  chmodSync(dir, 0o755);
  write(1);
  return {
    agent: fixture("echo", { dir, command: ["node", "main.cjs"], warm }),
    write,
    ready: () => countProcesses(mark),
  };
}

test("processes start after the first task, serve one task each, and end with the sandbox", async () => {
  const { run, sandbox } = setUp();
  const { agent, ready } = warmAgent(2);
  await run(agent);
  await until(ready).toBe(2);
  const askedMs = Date.now();
  const outcomes = await Promise.all([run(agent), run(agent), run(agent)]);
  expect(outcomes.filter(({ result }) => result.data.loadedMs <= askedMs)).toHaveLength(2);
  await until(ready).toBe(2);
  await sandbox.close();
  expect(ready()).toBe(0);
});

test("a process is not used once its agent's code or limits have changed", async () => {
  const { run } = setUp();
  const { agent, ready, write } = warmAgent();
  await run(agent);
  await until(ready).toBe(1);
  write(2);
  expect((await run(agent)).result.data.version).toBe(2);
  await until(ready).toBe(1);
  const askedMs = Date.now();
  expect((await run({ ...agent, limits: { memoryMb: 300 } })).result.data.loadedMs).toBeGreaterThan(askedMs);
});

test("a process that died is not used", async () => {
  const { run, sandbox } = setUp();
  const start = vi.spyOn(sandbox, "start");
  const { agent, ready } = warmAgent();
  await run(agent);
  await until(ready).toBe(1);
  const waiting = await start.mock.results[1].value;
  process.kill(treeOf(process.pid).at(-1).pid, "SIGKILL");
  await until(waiting.isAlive).toBe(false);
  expect((await run(agent)).result.status).toBe("success");
});

test("processes leave after five minutes without a task", async () => {
  const { run } = setUp();
  const { agent, ready } = warmAgent();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
  await run(agent);
  await until(ready).toBe(1);
  vi.advanceTimersByTime(5 * 60_000);
  await until(ready).toBe(0);
});

test("a brief sandbox starts nothing ahead", async () => {
  vi.useFakeTimers();
  const start = vi.fn(async () => undefined);
  for (const isBrief of [true, false]) new WarmPools({ isBrief, start }).fill("a", { folders: [], isBrief }, 1);
  vi.advanceTimersByTime(1000);
  expect(start.mock.calls).toEqual([[{ folders: [], isBrief: false }]]);
});
