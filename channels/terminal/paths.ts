import { statSync } from "node:fs";
import { homedir } from "node:os";
import { extname, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** A word as terminals paste a dropped file: in quotes, or with its spaces escaped. */
const WORD = /(?<=^|\s)(?:'([^']+)'|"([^"]+)"|((?:\\.|\S)+))(?=\s|$)/g;

/** Takes the paths of existing files out of a typed line. */
export function takePaths(line: string, cwd: string): { text: string; paths: string[] } {
  const whole = fileAt(line.trim(), cwd);
  if (whole) return { text: "", paths: [whole] };
  const paths: string[] = [];
  const text = line.replace(WORD, (word, single?: string, double?: string) => {
    const path = fileAt(single ?? double ?? word.replace(/\\(.)/g, "$1"), cwd);
    if (path) paths.push(path);
    return path ? "" : word;
  });
  return { text: text.trim(), paths };
}

function fileAt(word: string, cwd: string): string | undefined {
  // A plain word stays a word, even if a file has that name.
  if (!word.includes("/") && extname(word) === "") return undefined;
  try {
    const path = resolve(cwd, word.startsWith("file://") ? fileURLToPath(word) : word.replace(/^~(?=\/)/, homedir));
    return statSync(path).isFile() ? path : undefined;
  } catch {
    return undefined;
  }
}
