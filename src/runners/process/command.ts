// Makes a command start as it does on its author's machine.
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import type { Command } from "../../registry/kinds/process.ts";
import { isProgram, isWithin, realPaths } from "../../sandbox/paths.ts";

const OWN_PROGRAMS = [".venv/bin", "venv/bin", "node_modules/.bin"];
const SHELL = /^(ba|da|z|k)?sh$/;
const INTERPRETERS: Readonly<Record<string, string>> = {
  ".py": "python3",
  ".js": "node",
  ".mjs": "node",
  ".cjs": "node",
  ".sh": "sh",
};
const MAX_SCRIPT_BYTES = 4 * 1024 * 1024;
/** The kernel takes no longer argument. */
export const MAX_ARGUMENT_BYTES = 128 * 1024 - 1;

/** Prefers the agent's own programs, and names a script's interpreter, so that it needs no run bit or Unix line ends. */
export function runnable([name, ...args]: Command, dir: string, hidden: readonly string[]): Command {
  const read = (path: string): string | undefined => readScript(resolve(dir, path), dir, hidden);
  const isOwnFile = extname(name) in INTERPRETERS && existsSync(join(dir, name));
  const program = isOwnFile && !name.includes("/") ? `./${name}` : ownProgram(name, dir);
  const source = program.includes("/") ? read(program) : undefined;
  const [interpreter, ...options] = source === undefined ? [] : interpreterOf(program, source);
  const command: Command = interpreter
    ? [ownProgram(interpreter, dir), ...options, program, ...args]
    : [program, ...args];
  return SHELL.test(basename(command[0])) ? withUnixLines(command, read) : command;
}

function ownProgram(name: string, dir: string): string {
  if (name.includes("/")) return name;
  return OWN_PROGRAMS.map((folder) => `./${folder}/${name}`).find((path) => isProgram(join(dir, path))) ?? name;
}

function interpreterOf(script: string, source: string): string[] {
  const line = /^\uFEFF?#![ \t]*(.*)/.exec(source)?.[1];
  const usual = INTERPRETERS[extname(script)];
  if (!line) return usual ? [usual] : [];
  const [program = "", ...options] = line
    .replace(/^\S*\/env\s+(-S\s*)?/, "")
    .trim()
    .split(/\s+/);
  // The script may come from a machine that keeps its interpreter elsewhere.
  return [program.startsWith("/") && !isProgram(program) ? basename(program) : program, ...options];
}

/** A shell takes CR and a byte order mark for parts of words, so it is handed the script without them. */
function withUnixLines(command: Command, read: (path: string) => string | undefined): Command {
  const [shell, ...args] = command;
  const index = args.findIndex((arg) => !arg.startsWith("-"));
  const script = args[index];
  const source = script === undefined ? undefined : read(script);
  if (source === undefined || !/^\uFEFF|\r\n/.test(source) || Buffer.byteLength(source) > MAX_ARGUMENT_BYTES)
    return command;
  return [shell, ...args.slice(0, index), "-c", source.replace(/^\uFEFF|\r(?=\n)/g, ""), ...args.slice(index)];
}

/** The text of a file that the agent could read for itself. */
function readScript(path: string, dir: string, hidden: readonly string[]): string | undefined {
  const [real] = realPaths([path]);
  if (!real || !isWithin(real, dir) || realPaths(hidden).some((secret) => isWithin(real, secret))) return undefined;
  try {
    const stats = statSync(real);
    const source = stats.isFile() && stats.size <= MAX_SCRIPT_BYTES ? readFileSync(real, "utf8") : undefined;
    return source?.includes("\0") ? undefined : source;
  } catch {
    // Starting it reports what is wrong.
    return undefined;
  }
}
