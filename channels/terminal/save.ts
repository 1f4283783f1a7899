import { constants } from "node:fs";
import { copyFile, mkdir } from "node:fs/promises";
import { join, parse } from "node:path";
import type { LocalFile } from "../../src/contract/run.ts";

/** Copies a file into a folder, and returns the copy's path. It never overwrites: a name that is taken gets a number. */
export async function saveCopy(file: LocalFile, folder: string): Promise<string> {
  await mkdir(folder, { recursive: true });
  const { name, ext } = parse(file.name);
  for (let copy = 1; ; copy++) {
    const path = join(folder, copy === 1 ? file.name : `${name} (${copy})${ext}`);
    try {
      await copyFile(file.path, path, constants.COPYFILE_EXCL);
      return path;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
  }
}
