// The little of XML that a workbook needs, read as a stream.
import { StringDecoder } from "node:string_decoder";

const LONGEST_ELEMENT = 4_000_000;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** Pieces of the document that hold whole `tag` elements only, with no namespace prefixes on any element. */
export async function* splitAfter(tag: string, bytes: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const decoder = new StringDecoder();
  let rest = "";
  for await (const chunk of bytes) {
    const xml = (rest + decoder.write(chunk)).replace(/<(\/?)\w+:/g, "<$1");
    const close = xml.lastIndexOf(`</${tag}>`);
    // Formatting can leave a long run of rows that close themselves.
    const end = close < 0 ? Math.max(0, xml.lastIndexOf(`<${tag} `)) : close + tag.length + 3;
    rest = xml.slice(end);
    if (rest.length > LONGEST_ELEMENT) throw new RangeError(`A ${tag} element is too long.`);
    yield xml.slice(0, end);
  }
  yield rest;
}

/** The attributes of each `tag`, for `attribute` to read. */
export function listTags(xml: string, tag: string): string[] {
  return xml.match(new RegExp(`<${tag}\\b[^<>]*>`, "g")) ?? [];
}

export function attribute(tag: string, name: string): string {
  return unescapeXml(new RegExp(`[\\s:]${name}=(["'])(.*?)\\1`).exec(tag)?.[2] ?? "");
}

/** The text of a string's runs, without its phonetic guide. */
export function joinRuns(xml: string): string {
  let text = "";
  for (const [, run = ""] of xml.replace(/<rPh\b.*<\/rPh>/s, "").matchAll(/<t(?:\s[^<>]*)?>([^<]*)/g)) text += run;
  return unescapeXml(text).trim();
}

export function unescapeXml(text: string): string {
  return text.replace(/&(?:#(x?[\da-f]+)|(\w+));|_x([\da-f]{4})_/gi, (whole, code, name, unit) =>
    name ? (ENTITIES[name] ?? whole) : String.fromCodePoint(Number(unit ? `0x${unit}` : `0${code}`)),
  );
}
