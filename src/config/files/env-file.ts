import type { Env } from "../../contract/platform.ts";
import { ConfigError } from "../error.ts";
import { decodeText, insideSmartQuotes } from "./decode.ts";

const SKIPPED = /[^\S\n]*(?:#.*)?(?:\n|$)/y;
const NAME = /[^\S\n]*(?:export\s+|set\s+|\$env:)?([A-Za-z_][\w.-]*)[^\S\n]*(?:=|:(?=\s))[^\S\n]*/y;
const QUOTED = /(?:"((?:[^"\\]|\\[\s\S])*)"|'([^']*)')[^\S\n]*(?:#.*)?(?:\n|$)/y;
const BARE = /(?!["'])([^\n]*)\n?/y;

/** Reads a .env file. Node's own parser passes over a line that it cannot read, and differs between versions. */
export function parseEnvFile(source: Uint8Array, file: string): Env {
  const text = decodeText(source, file);
  const values = new Map<string, string>();
  let offset = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = offset;
    const match = pattern.exec(text);
    offset += match?.[0].length ?? 0;
    return match;
  };
  const mistake = (problem: string): ConfigError =>
    new ConfigError(`${file}:${text.slice(0, offset).split("\n").length}: ${problem}`);

  while (offset < text.length) {
    if (take(SKIPPED)) continue;
    const name = take(NAME)?.[1];
    if (name === undefined) throw mistake("Expected NAME=value. A comment starts with #.");
    const quoted = take(QUOTED);
    const value = quoted ? (quoted[2] ?? unescapeQuoted(quoted[1] ?? "")) : bareValue(take(BARE)?.[1]);
    if (value === undefined) throw mistake(`The value of ${name} must end with its closing quote.`);
    values.set(name, value);
  }
  return Object.fromEntries(values);
}

function unescapeQuoted(text: string): string {
  return text.replace(/\\([n"\\])/g, (_, char: string) => (char === "n" ? "\n" : char));
}

function bareValue(rest: string | undefined): string | undefined {
  const value = rest?.replace(/(^|\s)#.*/, "").trim();
  return value && (insideSmartQuotes(value) ?? value);
}
