import { isUtf8 } from "node:buffer";
import { ToolError } from "../../contract/tool.ts";

/** The most that a tool's result holds. */
export const MAX_RESULT_CHARS = 30_000;
/** Leaves room for a note, so that a page is never shortened again. */
const PAGE_CHARS = MAX_RESULT_CHARS - 1000;

/** The encoding of a file that starts with these bytes, or undefined if it is not text. */
export async function encodingOf(head: Buffer): Promise<string | undefined> {
  const start = head.toString("latin1", 0, 64);
  if (/^\xff\xfe(?!\0\0)|^(?:[\t-~]\0){4}/.test(start)) return "utf-16le";
  if (/^\xfe\xff|^(?:\0[\t-~]){4}/.test(start)) return "utf-16be";
  if (head.includes(0)) return undefined;
  // The last character may be cut.
  const ends = head.length > 4096 ? [0, 1, 2, 3] : [0];
  if (ends.some((cut) => isUtf8(head.subarray(0, head.length - cut)))) return "utf-8";

  const sample = head.subarray(Math.max(0, head.findIndex((byte) => byte > 127) - 1000)).subarray(0, 16_000);
  // A few stray bytes do not make UTF-8 something else.
  const foreign = sample.toString().match(/[^\p{ASCII}]/gu) ?? [];
  if (foreign.filter((char) => char === "\ufffd").length < foreign.length / 10) return "utf-8";
  const { analyse } = await import("chardet");
  const guess = analyse(sample).find(({ name }) => !/^(?:UTF|ASCII|ISO-2022|ISO_2022)/.test(name));
  return guess?.name.toLowerCase() ?? "windows-1252";
}

export async function* decode(chunks: AsyncIterable<Buffer>, encoding: string): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding);
  let held = "";
  for await (const chunk of chunks) {
    const text = held + decoder.decode(chunk, { stream: true });
    held = text.endsWith("\r") ? "\r" : "";
    yield text.slice(0, text.length - held.length).replace(/\r\n?/g, "\n");
  }
  yield (held === "" ? "" : "\n") + decoder.decode();
}

/** Lines `first` to `last`, or as many as fit with a note on how to go on. It holds little more than a page. */
export async function pageOf(
  pieces: AsyncIterable<string> | Iterable<string>,
  { first, last, signal }: { first: number; last: number; signal: AbortSignal },
): Promise<string> {
  let page = "";
  let line = 1;
  let endsLine = true;
  for await (const piece of pieces) {
    signal.throwIfAborted();
    for (let start = 0; start < piece.length; ) {
      const end = piece.indexOf("\n", start) + 1 || piece.length;
      if (line >= first) page += piece.slice(start, end);
      if (page.length > PAGE_CHARS) return cutPage(page, line, first);
      endsLine = piece[end - 1] === "\n";
      if (endsLine && ++line > last) return page || pastEnd(line - 1);
      start = end;
    }
  }
  return page || pastEnd(endsLine ? line - 1 : line);
}

function cutPage(page: string, line: number, first: number): string {
  if (line === first) {
    const note = `[Line ${line} is cut after ${PAGE_CHARS} characters. Use bash for its rest, or go on with start_line=${line + 1}.]`;
    return `${wholeCharacters(page.slice(0, PAGE_CHARS))}\n${note}`;
  }
  const whole = page.slice(0, page.lastIndexOf("\n", page.length - 2) + 1);
  return `${whole}[Lines ${first} to ${line - 1}. Go on with start_line=${line}.]`;
}

function pastEnd(lineCount: number): string {
  if (lineCount === 0) return "(empty)";
  throw new ToolError(`start_line is past the end: the last line is ${lineCount}.`);
}

/** Drops the halves of characters that a cut has left, which providers refuse. */
export function wholeCharacters(text: string): string {
  return text.replace(/^\p{Cs}|\p{Cs}$/gu, "");
}
