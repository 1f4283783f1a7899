import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";

/** The ids of the processes that name a run's folder, whose name is random, in their command line. Linux only. */
export function processesOf(dir: string): number[] {
  const ids = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  return ids.filter((id) => commandLine(id).includes(basename(dir))).map(Number);
}

function commandLine(id: string): string {
  try {
    return readFileSync(`/proc/${id}/cmdline`, "utf8");
  } catch {
    // It has just ended.
    return "";
  }
}
