import { existsSync, mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pino } from "pino";
import { describe, expect, onTestFinished, test } from "vitest";
import { createSandbox } from "../../src/sandbox/sandbox.ts";
import { needLevel, tempDir } from "./machine.ts";

function open(isolation, hidden = [], capacity = undefined) {
  const dir = tempDir();
  const logged = [];
  const log = pino({}, { write: (line) => logged.push(JSON.parse(line).msg) });
  const sandbox = createSandbox({ isolation, scratchDir: join(dir, "slots"), hidden: [dir, ...hidden], capacity, log });
  onTestFinished(() => sandbox.close());
  const start = (script, changes) =>
    sandbox.start({
      command: ["sh", "-c", script],
      folders: [],
      limits: { timeoutSeconds: 30, memoryMb: 128 },
      builtIn: false,
      ...changes,
    });
  return { dir, logged, sandbox, start };
}

test("nothing happens before the first use, and the level is probed and logged once", async () => {
  const { dir, sandbox, logged } = open("auto");
  await sandbox.sweep();
  expect(readdirSync(dir)).toEqual([]);
  const [level] = await Promise.all([sandbox.level(), sandbox.level()]);
  await sandbox.level();
  expect(logged).toEqual([`Sandbox level: ${level}`]);
});

test("a slot from another container is removed only when it is old, and other files never", async () => {
  const { dir, sandbox } = open("none");
  const [young, old, other] = ["9-1-000000-000000-aaaaaa", "9-1-000000-000000-bbbbbb", "notes"];
  for (const name of [young, old, other]) mkdirSync(join(dir, "slots", name), { recursive: true });
  for (const name of [old, other]) utimesSync(join(dir, "slots", name), 1, 1);
  await sandbox.sweep();
  expect(readdirSync(join(dir, "slots")).sort()).toEqual([young, other]);
});

describe.each(["bubblewrap", "landlock"])("%s", (isolation) => {
  test("gives a job that is already waiting its files, and hides them from another job", async (context) => {
    needLevel(context, isolation);
    const { dir, start } = open(isolation);
    const script = 'read -r path; cat "$path"';
    const [own, other] = await Promise.all([start(script), start(script)]);
    writeFileSync(join(dir, "upload"), "content");
    const stdin = `${await own.addInput(join(dir, "upload"), "a.txt")}\n`;
    expect(await other.run({ stdin })).toMatchObject({ exitCode: 1, stdout: "" });
    expect(await own.run({ stdin })).toMatchObject({ exitCode: 0, stdout: "content" });
  });

  test("shows chosen folders of the state, read-only or writable, and passes on the job's variables", async (context) => {
    needLevel(context, isolation);
    const { dir, start } = open(isolation);
    const [uploads, workspace] = [join(dir, "uploads"), join(dir, "workspace")];
    for (const folder of [uploads, workspace]) mkdirSync(folder);
    writeFileSync(join(uploads, "a"), "content");
    const job = await start('cp ../uploads/a "$NAME"; touch ../uploads/planted', {
      cwd: workspace,
      env: { NAME: "copy" },
      folders: [
        { path: uploads, at: "/mnt/data/uploads" },
        { path: workspace, at: "/mnt/data/workspace", writable: true },
      ],
    });
    await job.run({ stdin: "" });
    expect([readdirSync(uploads), readdirSync(workspace)]).toEqual([["a"], ["copy"]]);
  });

  test("hides a config and a state folder that lie under /usr", async (context) => {
    needLevel(context, isolation);
    // Two things that the system has already stand in for them.
    const [file, folder] = ["/usr/bin/env", "/usr/share"];
    expect([file, folder].every((path) => existsSync(path))).toBe(true);
    const script = `head -c 1 ${file}; ls ${folder}`;
    const look = async (hidden) => (await (await open(isolation, hidden).start(script)).run({ stdin: "" })).stdout;
    expect(await look([])).not.toBe("");
    expect(await look([file, folder, "/usr/no-such-file"])).toBe("");
  });
});

test("a job waits for its turn off the clock, and a stop ends the wait", async () => {
  const { sandbox, start } = open("auto", [], { jobs: 1, memoryMb: 1000 });
  const limits = { timeoutSeconds: 1, memoryMb: 128 };
  const [first, second, third] = await Promise.all([start("sleep 1.5"), start("cat", { limits }), start("cat")]);
  const stop = new AbortController();
  const order = [];
  const running = first.run({ stdin: "" }).then(() => order.push("first"));
  const waiting = second.run({ stdin: "late" }).finally(() => order.push("second"));
  const stopped = third.run({ stdin: "never", signal: stop.signal });
  const job = { command: ["true"], folders: [], limits, builtIn: false };
  const unstarted = sandbox.start(job, { person: "t:1", signal: stop.signal });
  stop.abort();
  await expect(unstarted).rejects.toMatchObject({ kind: "cancelled" });
  expect(await stopped).toMatchObject({ stopped: "cancelled", stdout: "" });
  expect(order).toEqual([]);
  expect(await waiting).toMatchObject({ exitCode: 0, stdout: "late" });
  await running;
  expect(order).toEqual(["first", "second"]);
});
