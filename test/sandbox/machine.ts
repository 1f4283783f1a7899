// What this machine can do, found without the code under test: a fault in a level must fail its tests, not skip them.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { skipOrFail } from "../support/programs.ts";

export const ROOT = join(import.meta.dirname, "../..");
export const FIXTURES = join(ROOT, "test/fixtures/agents");
export const LANDSTRIP = "node_modules/@landstrip/landstrip-linux-x64";

export function needLevel(context, level, user = {}) {
  if (level === "bubblewrap") {
    const args = ["--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"];
    if (spawnSync("bwrap", args, { ...user, cwd: "/" }).status !== 0) {
      skipOrFail(context, "bubblewrap is not installed, or may not make namespaces");
    }
  }
  if (level === "landlock" && spawnSync(join(ROOT, LANDSTRIP, "bin/landstrip"), ["doctor"]).status !== 0) {
    skipOrFail(context, "landstrip is not installed, or the kernel has no Landlock");
  }
}

/** A private folder that lasts for the current test. */
export function tempDir() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "db-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** How many live processes have this word in their command line. */
export function countProcesses(word) {
  const commandOf = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8");
    } catch {
      return "";
    }
  };
  const commands =
    process.platform === "linux"
      ? readdirSync("/proc").map(commandOf)
      : spawnSync("ps", ["-Aww", "-o", "command="], { encoding: "utf8" }).stdout.split("\n");
  return commands.filter((command) => command.includes(word)).length;
}
