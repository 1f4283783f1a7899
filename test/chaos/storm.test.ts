import { spawn } from "node:child_process";
import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { OneProcess } from "../../bench/chaos/deployment.ts";
import { runChaos } from "../../bench/chaos/run.ts";
import { CLI } from "./setup.ts";

const onLinux = test.runIf(process.platform === "linux");

onLinux("a short storm loses, reorders and leaves behind nothing", { timeout: 300_000 }, async () => {
  const plan = { seed: "test", messages: 300, kills: 4, hangsAtEnd: false };
  const { failures, storm, dir } = await runChaos(plan, (dir, config) => new OneProcess(CLI, dir, config));
  expect(failures, `See ${dir}`).toEqual([]);
  const requests = storm.talks.flatMap((talk) => talk.requests);
  expect([requests.length, requests.some((request) => request.file)]).toEqual([300, true]);
});

onLinux("a bridge that dies, forgets and leaves a process fails the run", { timeout: 300_000 }, async () => {
  class Faulty extends OneProcess {
    dir: string;
    override async kill() {
      const pid = this.pid;
      process.kill(pid, "SIGKILL");
      await expect.poll(() => this.pid, { timeout: 20_000 }).toBeUndefined();
      rmSync(join(this.dir, "state"), { recursive: true });
      spawn("sleep", ["60"], { argv0: basename(this.dir) });
    }
  }
  const plan = { seed: "test", messages: 60, kills: 1, hangsAtEnd: false };
  const deploy = (dir, config) => Object.assign(new Faulty(CLI, dir, config), { dir });
  const { failures, dir } = await runChaos(plan, deploy, { patienceMs: 0 });
  onTestFinished(() => rmSync(dir, { recursive: true }));
  for (const words of ["ended by itself", "left behind", "discord: lost"]) expect(failures.join()).toContain(words);
});
