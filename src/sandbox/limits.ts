import { lstat, opendir } from "node:fs/promises";
import { join } from "node:path";
import type { Limits, StopReason } from "./job.ts";
import type { Plan } from "./levels/plan.ts";
import { findSystemProgram } from "./paths.ts";
import { hasProc, readOrEmpty, treeOf } from "./process/tree.ts";

export const MB = 1024 * 1024;
export const MAX_THREADS = 256;
export const MAX_FILE_MB = 256;
export const MAX_DISK_MB = 1024;
export const MAX_DISK_ENTRIES = 10_000;
export const MAX_STDOUT_MB = 16;
const MAX_OPEN_FILES = 1024;

/**
 * The start of a command that sets the kernel's limits. They hold for each process alone, so those on memory and
 * threads are loose: they stop what outruns `watchUsage`.
 */
export function kernelLimits({ timeoutSeconds, memoryMb, fileBytes = Infinity }: Limits): string[] {
  const maxFileBytes = Math.min(fileBytes, MAX_FILE_MB * MB);
  const cpuSeconds = Math.ceil(timeoutSeconds * 2);
  const prlimit = findSystemProgram("prlimit");
  if (prlimit === undefined) {
    const blocks = Math.floor(maxFileBytes / 512);
    const script = `ulimit -c 0; ulimit -t ${cpuSeconds}; ulimit -f ${blocks}; ulimit -n ${MAX_OPEN_FILES}; exec "$@"`;
    return ["/bin/sh", "-c", script, "sh"];
  }
  // No process may raise the hard limits that it inherits.
  const inherited = readOrEmpty("/proc/self/limits");
  const cap = (name: string, wanted: number): number =>
    Math.min(wanted, Number(new RegExp(`^Max ${name} +\\S+ +(\\d+)`, "m").exec(inherited)?.[1] ?? wanted));
  // The kernel counts all of the user's threads, and the machine's total is the nearest figure at hand.
  const threadsNow = Number(/\/(\d+)/.exec(readOrEmpty("/proc/loadavg"))?.[1] ?? 0);
  return [
    prlimit,
    "--core=0",
    `--cpu=${cap("cpu time", cpuSeconds)}:${cap("cpu time", cpuSeconds + 1)}`,
    // Node 24 reserves over 512 MB that it never uses.
    `--data=${cap("data size", (memoryMb * 2 + 1024) * MB)}`,
    `--fsize=${cap("file size", maxFileBytes)}`,
    `--nofile=${cap("open files", MAX_OPEN_FILES)}`,
    `--nproc=${cap("processes", threadsNow + 8 * MAX_THREADS)}`,
    "--",
  ];
}

/** Adds up what a job's processes use, and calls `stop` past a limit. Returns the function that ends the watch. */
export function watchUsage(leader: number, plan: Plan, stop: (why: StopReason) => void, slowdown = 1): () => void {
  const { slot, limits } = plan;
  const checkProcesses = (): void => {
    const tree = treeOf(leader);
    if (tree.reduce((sum, { threads }) => sum + threads, 0) > MAX_THREADS) stop("processes");
    else if (tree.reduce((sum, { memoryKb }) => sum + memoryKb, 0) > limits.memoryMb * 1024) stop("memory");
  };
  let isWalking = false;
  const checkDisk = async (): Promise<void> => {
    if (isWalking) return;
    isWalking = true;
    if ((await fillsDisk([slot.output, slot.tmp])) || (await plan.fillsDisk?.())) stop("disk");
    isWalking = false;
  };
  const timers = [setInterval(checkProcesses, (hasProc ? 25 : 250) * slowdown), setInterval(checkDisk, 500 * slowdown)];
  return () => timers.forEach(clearInterval);
}

export async function fillsDisk(folders: string[]): Promise<boolean> {
  let bytes = 0;
  let entries = 0;
  for (const folder of folders) {
    try {
      for await (const { name } of await opendir(folder)) {
        const stats = await lstat(join(folder, name)).catch(() => undefined);
        bytes += (stats?.blocks ?? 0) * 512;
        if (++entries > MAX_DISK_ENTRIES || bytes > MAX_DISK_MB * MB) return true;
        if (stats?.isDirectory()) folders.push(join(folder, name));
      }
    } catch {
      // The job has removed or locked this folder.
    }
  }
  return false;
}
