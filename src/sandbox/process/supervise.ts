import { constants } from "node:os";
import type { Ending, StopReason } from "../job.ts";
import type { Confinement, Plan } from "../levels/plan.ts";
import { MAX_STDOUT_MB, MB, watchUsage } from "../limits.ts";
import type { Leader } from "./spawn.ts";
import { killGroup, killTree, killUsersOf } from "./tree.ts";

interface Task {
  readonly stdin: string;
  readonly signal?: AbortSignal;
  /** Whose turn it takes, unless it took one to start. Left out, it is the bridge's own. */
  readonly person?: string;
  /** Gets each line of stderr, cut to a few thousand characters. Returning true keeps it out of the ending. */
  onStderrLine?(line: string): boolean;
}

export interface Supervised {
  /** Writes stdin, starts the clock, and resolves once every process has ended. Call it once. */
  run(task: Task): Promise<Ending>;
  /** Resolves once every process has ended. */
  cancel(): Promise<unknown>;
  isAlive(): boolean;
  readonly ended: Promise<Ending>;
  /** Only for a job that `isServer`. */
  readonly pipes: Pick<Leader, "stdin" | "stdout">;
  /** Starts the clock for one of a server's tasks, which `work` hands over the pipes. */
  serve<T>(work: () => Promise<T>): Promise<T>;
}

const STDERR_CHARS = 4000;
/** How long output may stay open after the last known process has ended. */
const DRAIN_MS = 1000;
/** A job that waits for its task is measured this many times less often. */
const WAITING_SLOWDOWN = 10;

export function supervise(leader: Leader, plan: Plan, confinement: Confinement): Supervised {
  const { slot, limits } = plan;
  let task: Task | undefined;
  let stopped: StopReason | undefined;
  let hasExited = false;
  const stop = (reason: StopReason): void => {
    if (hasExited || stopped !== undefined) return;
    stopped = reason;
    killTree(leader.pid);
  };
  let endWatch = watchUsage(leader.pid, plan, stop, WAITING_SLOWDOWN);
  const stdout = plan.isServer ? () => "" : readStdout(leader, () => stop("stdout"));
  const stderrTail = readStderr(leader, confinement.stderrNoise, (line) => task?.onStderrLine?.(line) ?? false);

  const ended = leader.exited.then(async ({ code, signal }): Promise<Ending> => {
    hasExited = true;
    endWatch();
    killGroup(leader.pid);
    if (signal !== null || !confinement.endsDescendants) killUsersOf(slot.tmp);
    // The immediate gives a bridge that was busy one more turn to read what is waiting.
    const cutOff = (): void => [leader.stdout, leader.stderr].forEach((stream) => void stream.destroy());
    const drain = setTimeout(() => setImmediate(cutOff), DRAIN_MS);
    await leader.closed;
    clearTimeout(drain);
    const text = stdout();
    stopped ??=
      text === undefined ? "stdout" : limitBehind(signal === null ? (code ?? 0) - 128 : constants.signals[signal]);
    return {
      stopped,
      exitCode: stopped ? null : code,
      stdout: text ?? "",
      stderrTail: stderrTail(),
      refusals: plan.network?.refusals(),
    };
  });
  const cancel = (): Promise<Ending> => {
    stop("cancelled");
    return ended;
  };

  const watch = (slowdown?: number): void => {
    endWatch();
    if (!hasExited) endWatch = watchUsage(leader.pid, plan, stop, slowdown);
  };
  async function serve<T>(work: () => Promise<T>): Promise<T> {
    const deadline = setTimeout(stop, limits.timeoutSeconds * 1000, "time");
    watch();
    try {
      return await work();
    } finally {
      clearTimeout(deadline);
      watch(WAITING_SLOWDOWN);
    }
  }

  return {
    cancel,
    ended,
    pipes: leader,
    serve,
    isAlive: () => !hasExited && stopped === undefined,
    async run(given) {
      task = given;
      given.signal?.addEventListener("abort", cancel);
      if (given.signal?.aborted) stop("cancelled");
      else leader.stdin.end(given.stdin);
      try {
        return await serve(() => ended);
      } finally {
        given.signal?.removeEventListener("abort", cancel);
      }
    },
  };
}

/** The kernel ends a process at its limits with a signal, which a wrapper passes on as 128 plus its number. */
function limitBehind(signalNumber: number): StopReason | undefined {
  if (signalNumber === constants.signals.SIGXCPU) return "time";
  return signalNumber === constants.signals.SIGXFSZ ? "disk" : undefined;
}

/** The returned function gives all that was read, or undefined if it was too much. */
function readStdout({ stdout }: Leader, onOverflow: () => void): () => string | undefined {
  const chunks: Buffer[] = [];
  let bytes = 0;
  stdout.on("data", (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > MAX_STDOUT_MB * MB) onOverflow();
    else chunks.push(chunk);
  });
  return () => (bytes > MAX_STDOUT_MB * MB ? undefined : Buffer.concat(chunks).toString());
}

/** The returned function gives the last lines that `claim` did not take. */
function readStderr({ stderr }: Leader, noise: RegExp | undefined, claim: (line: string) => boolean): () => string {
  let tail = "";
  let unfinished = "";
  const take = (lines: string[]): void => {
    const kept = lines
      .map((line) => (noise ? line.replace(noise, "") : line).slice(-STDERR_CHARS))
      .filter((line) => line !== "" && !claim(line));
    if (kept.length > 0) tail = `${tail}${kept.join("\n")}\n`.slice(-STDERR_CHARS);
  };
  stderr.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = (unfinished + chunk).split(/[\r\n]/);
    unfinished = (lines.pop() ?? "").slice(-STDERR_CHARS);
    take(lines);
  });
  return () => {
    take([unfinished]);
    return tail.trimEnd();
  };
}
