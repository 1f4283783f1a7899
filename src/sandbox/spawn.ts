import { openSync } from "node:fs";
import type { Readable, Writable } from "node:stream";
import type { Options } from "execa";
import { SandboxError } from "./job.ts";
import type { Launch } from "./levels/plan.ts";
import { listOrEmpty, readOrEmpty } from "./process-tree.ts";

/** The first process of a job, which leads a group of its own. */
export interface Leader {
  readonly pid: number;
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  readonly exited: Promise<{ readonly code: number | null; readonly signal: NodeJS.Signals | null }>;
  /** Its output has ended too. Never rejects. */
  readonly closed: Promise<unknown>;
}

const O_CLOEXEC = 0o2000000;

let blanks: ReadonlyMap<number, number> | undefined;

export async function spawnLeader(launch: Launch, cwd: string, env: Record<string, string>): Promise<Leader> {
  const { execa } = await import("execa");
  const [file = "", ...args] = launch.command;
  blanks ??= blankInheritedDescriptors();
  const further = Array.from({ length: Math.max(3, ...blanks.keys()) - 2 }, (_, index) => {
    return (index === 0 ? launch.fd3 : undefined) ?? blanks?.get(index + 3) ?? "ignore";
  });
  const stdio = ["pipe", "pipe", "pipe", ...further] as Options["stdio"];
  const child = execa(file, args, { cwd, env, stdio, extendEnv: false, detached: true, buffer: false, reject: false });
  const { pid, stdin, stdout, stderr } = child;
  if (pid === undefined || !stdin || !stdout || !stderr) {
    const { shortMessage: cause } = await child;
    throw new SandboxError("unavailable", "The machine could not start another process. Try again.", { cause });
  }
  const exited: Leader["exited"] = new Promise((resolve) =>
    child.once("exit", (code, signal) => resolve({ code, signal })),
  );
  return { pid, stdin, stdout, stderr, exited, closed: child.then(() => undefined) };
}

/** A descriptor that the bridge's own parent left open would pass into every job, so each gets /dev/null instead. */
function blankInheritedDescriptors(): Map<number, number> {
  const inherited = listOrEmpty("/proc/self/fdinfo")
    .map(Number)
    .filter((fd) => {
      const flags = /^flags:\s+(\d+)/m.exec(readOrEmpty(`/proc/self/fdinfo/${fd}`))?.[1];
      return fd > 2 && flags !== undefined && (Number.parseInt(flags, 8) & O_CLOEXEC) === 0;
    });
  return new Map(inherited.map((fd) => [fd, openSync("/dev/null", "r")]));
}
