import { rm } from "node:fs/promises";

/** Removes what a sandbox wrote to: it can leave folders that are locked, or nested deeper than a path can name. */
export async function removeTree(path: string): Promise<void> {
  try {
    await rm(path, { recursive: true, force: true });
  } catch {
    // These tools follow no link.
    const { execa } = await import("execa");
    await execa("/bin/chmod", ["-R", "u+rwx", path], { reject: false });
    await execa("/bin/rm", ["-rf", path]);
  }
}
