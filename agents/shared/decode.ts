// Turns the bytes of a text file into text, whichever program saved it.
import { isUtf8 } from "node:buffer";
import { StringDecoder } from "node:string_decoder";

export interface Decoded {
  readonly text: string;
  readonly encoding: string;
  /** Nothing named the encoding, so it comes from the statistics of the bytes. */
  readonly isGuess: boolean;
}

interface Decoder {
  write(bytes: Buffer): string;
  end(): string | undefined;
}

/** UTF-32LE comes before UTF-16LE, whose mark begins its own. */
const BYTE_ORDER_MARKS = [
  ["efbbbf", "utf-8"],
  ["fffe0000", "utf-32le"],
  ["0000feff", "utf-32be"],
  ["fffe", "utf-16le"],
  ["feff", "utf-16be"],
] as const;
const SAMPLE_BYTES = 32_768;
/** Counts only the bytes beyond ASCII. */
const SHORT_TEXT_BYTES = 64;
const SURE_PERCENT = 50;

/** A byte order mark wins over the `declared` charset, as in a browser. Undefined if the bytes are not text. */
export async function decodeText(bytes: Buffer, declared?: string): Promise<Decoded | undefined> {
  const mark = BYTE_ORDER_MARKS.find(([start]) => bytes.toString("hex", 0, 4).startsWith(start));
  const named = resolveLabel(declared);
  // Servers claim UTF-8 by default, so that claim is checked against the bytes.
  const known = mark?.[1] ?? (named === "utf-8" ? undefined : named) ?? findUnicode(bytes);
  const encoding = known ?? (await guessEncoding(bytes));
  const decoder = await openDecoder(encoding);
  const text = decoder.write(bytes) + (decoder.end() ?? "");
  return isBinary(text) ? undefined : { text, encoding, isGuess: known === undefined };
}

/** The Encoding Standard's name for a label: `latin1` is windows-1252, and `gb2312` is gbk. */
function resolveLabel(label: string | undefined): string | undefined {
  try {
    return label === undefined ? undefined : new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}

function findUnicode(bytes: Buffer): string | undefined {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  // In UTF-16, each character of a small alphabet has one byte that is below any printable one.
  const countLow = (parity: number): number => sample.filter((byte, at) => at % 2 === parity && byte < 9).length;
  const [even, odd] = [countLow(0), countLow(1)];
  if (Math.max(even, odd) > sample.length / 20 + 4 * Math.min(even, odd)) return odd > even ? "utf-16le" : "utf-16be";
  if (isUtf8(bytes)) return "utf-8";
  // A cut-off or stray byte spoils one character. Another encoding spoils most of them.
  const wide =
    sampleBeyondAscii(bytes)
      .toString()
      .match(/\P{ASCII}/gu) ?? [];
  return wide.filter((character) => character === "\ufffd").length <= wide.length / 5 ? "utf-8" : undefined;
}

/** Starts just before the first byte that tells encodings apart, however far in that is. */
function sampleBeyondAscii(bytes: Buffer): Buffer {
  const start = Math.max(0, bytes.findIndex((byte) => byte > 0x7f) - 100);
  return bytes.subarray(start, start + SAMPLE_BYTES);
}

async function guessEncoding(bytes: Buffer): Promise<string> {
  const sample = sampleBeyondAscii(bytes);
  const { default: chardet } = await import("chardet");
  const matches = chardet.analyse(sample);
  const byShape = (matches[0]?.confidence ?? 0) < SURE_PERCENT ? guessShortText(sample.toString("latin1")) : undefined;
  const labels = matches.map(({ name }) => resolveLabel(name));
  return byShape ?? labels.find((label) => label !== undefined && !label.startsWith("utf-")) ?? "windows-1252";
}

/** A few words are too little for statistics, so they go to the most widely used encoding whose shape they have. */
function guessShortText(latin1: string): string | undefined {
  const runs = latin1.match(/\P{ASCII}+/gu) ?? [];
  if (runs.join("").length > SHORT_TEXT_BYTES) return undefined;
  // Accented letters stand alone or in pairs, and chardet tells the Latin encodings apart by the words around them.
  if (runs.every((run) => run.length <= 2)) return undefined;
  if (runs.every((run) => /^(?:[\xa1-\xa3\xb0-\xd7][\xa1-\xfe])+$/.test(run))) return "gb18030";
  return runs.every((run) => /^[\xa8\xab\xb8\xbb\xc0-\xff]+$/.test(run)) ? "windows-1251" : undefined;
}

/** Decodes a file piece by piece, without its byte order mark. A character may span two pieces. */
export async function openDecoder(encoding: string): Promise<Decoder> {
  if (encoding === "utf-8") return openUtf8Decoder();
  if (!encoding.startsWith("utf-16")) {
    // Node's decoder lacks UTF-32, and some of its releases take windows-1252's quotes and € for control codes.
    const { default: iconv } = await import("iconv-lite");
    if (iconv.encodingExists(encoding)) return iconv.getDecoder(encoding);
  }
  const decoder = new TextDecoder(encoding);
  return { write: (bytes) => decoder.decode(bytes, { stream: true }), end: () => decoder.decode() };
}

/** A streaming TextDecoder is slower, and spends two bytes on every character. */
function openUtf8Decoder(): Decoder {
  const decoder = new StringDecoder();
  let pieces = 0;
  return {
    write: (bytes) => (pieces++ === 0 ? decoder.write(bytes).replace(/^\ufeff/, "") : decoder.write(bytes)),
    end: () => decoder.end(),
  };
}

/** Tabs, line and page ends, and the escapes of a coloured log are the control codes that text has. */
function isBinary(text: string): boolean {
  const sample = text.slice(0, SAMPLE_BYTES);
  const controls = (sample.match(/\p{Cc}/gu) ?? []).filter((code) => !"\t\n\v\f\r\x1a\x1b".includes(code));
  return controls.length > sample.length / 50;
}
