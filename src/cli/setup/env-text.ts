import { isDeepStrictEqual } from "node:util";
import { parseEnvFile } from "../../config/files/env-file.ts";
import type { Env } from "../../contract/platform.ts";

/** Sets one variable in the text of a .env file. Comments and all other variables stay. */
export function withVariable(text: string, name: string, value: string): string {
  const written = /^[\w.:/+=@-]+$/.test(value) ? value : `"${value.replace(/["\\]/g, "\\$&")}"`;
  const assignment = new RegExp(
    `^([ \\t]*(?:export +|set +|\\$env:)?${name}[ \\t]*(?:=|: ))(?:[ \\t]*(?:"[^"\\n]*"|'[^'\\n]*'|[^\\s#]\\S*))?(.*)$`,
    "gm",
  );
  const replaced = text.replace(assignment, (_, start: string, rest: string) => {
    return `${start}${written}${rest.startsWith("#") ? " " : ""}${rest}`;
  });
  if (isDeepStrictEqual(read(replaced), { ...read(text), [name]: value })) return replaced;
  // It is new, or written in a way that the pattern misreads. The last assignment counts.
  return `${text}${/(^|\n)$/.test(text) ? "" : "\n"}${name}=${written}\n`;
}

function read(text: string): Env | undefined {
  try {
    return parseEnvFile(Buffer.from(text), ".env");
  } catch {
    return undefined;
  }
}
