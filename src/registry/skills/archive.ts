import { createHash } from "node:crypto";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { UnzipFileInfo } from "fflate";

const MAX_MB = 64;
const MAX_BYTES = MAX_MB * 1024 * 1024;
const MAX_ENTRIES = 2000;

/** Unpacks a `.skill` archive, unless this version of it is in the cache, and returns the folder. */
export function unpack(archive: string, cacheDir: string): string {
  const { size, ctimeMs } = statSync(archive);
  const dir = join(cacheDir, createHash("sha256").update(`${archive} ${size} ${ctimeMs}`).digest("hex").slice(0, 16));
  if (existsSync(dir)) return dir;
  if (size > MAX_BYTES) throw new Error(`${archive}: It is over ${MAX_MB} MB. Unpack it into a folder instead.`);
  const files = unzip(archive);
  mkdirSync(cacheDir, { recursive: true });
  const partial = mkdtempSync(`${dir}-`);
  try {
    for (const [name, bytes] of Object.entries(files)) write(partial, partsOf(name), bytes);
    chmodSync(partial, 0o755);
    renameSync(partial, dir);
  } catch (cause) {
    rmSync(partial, { recursive: true, force: true });
    // Another bridge may have got there first.
    if (!existsSync(dir)) throw new Error(`${archive}: It cannot be unpacked. ${(cause as Error).message}`, { cause });
  }
  return dir;
}

function unzip(archive: string): Record<string, Uint8Array> {
  const { unzipSync }: typeof import("fflate") = createRequire(import.meta.url)("fflate");
  let [entries, bytes] = [0, 0];
  let problem = "It is not a zip archive, or it is damaged. Pack the skill's folder again.";
  const refuse = (why: string): never => {
    problem = why;
    throw new Error(why);
  };
  // An entry never unpacks to more than the size that it declares.
  const filter = ({ name, size, originalSize }: UnzipFileInfo): boolean => {
    bytes += Math.max(size, originalSize);
    if (++entries > MAX_ENTRIES || bytes > MAX_BYTES) {
      refuse(`It holds over ${MAX_ENTRIES} entries or ${MAX_MB} MB. Unpack it into a folder instead.`);
    }
    if (/^[/\\]/.test(name) || partsOf(name).includes("..")) {
      refuse(`Its entry ${JSON.stringify(name)} leads out of the archive. Pack the skill's folder again.`);
    }
    return !/[/\\]$/.test(name) && partsOf(name)[0] !== "__MACOSX";
  };
  try {
    return unzipSync(readFileSync(archive), { filter });
  } catch (cause) {
    throw new Error(`${archive}: ${problem}`, { cause });
  }
}

function partsOf(name: string): string[] {
  return name.split(/[/\\]/).filter((part) => part !== "" && part !== ".");
}

/** Makes only folders and regular files, which the sandbox's user can read whatever the umask. */
function write(root: string, parts: readonly string[], bytes: Uint8Array): void {
  let path = root;
  for (const part of parts) {
    mkdirSync(path, { recursive: true });
    chmodSync(path, 0o755);
    path = join(path, part);
  }
  writeFileSync(path, bytes);
  chmodSync(path, Buffer.from(bytes.subarray(0, 2)).toString() === "#!" ? 0o755 : 0o644);
}
