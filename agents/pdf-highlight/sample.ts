// A PDF that is built as typeset ones are: compressed, with kerned words, changes of font, drawings and links.
import { deflateSync } from "node:zlib";

export const SAMPLE_KEYWORDS = ["payment", "written notice", "Übergabe"];

const WORDS = `Each party keeps the other's records safe, and gives written notice (see 4.2) of any change to the work
  before the Übergabe. Where a sum is late, interest runs from the day on which it was due until it is paid in full;
  the first invoice lists every payment, fee and cost that both sides have agreed so far, in the order of their dates.
  Nothing here limits a right that the law gives, and a clause that is void leaves all others standing as they are.
  The supplier may name another firm for a part of the task, but answers for it as for itself, and tells the client so.
  Drawings, tables and source files pass to the client with the last delivery, and may be changed or sold at will.`
  .split(/\s+/)
  .map((word) => word.replace(/[()]/g, "\\$&"));
const FONTS = ["Times-Roman", "Times-Italic", "Helvetica", "Courier"];
const [LINES, WORDS_PER_LINE, LINKS] = [30, 9, 8];
const OBJECTS_PER_PAGE = 2 + LINKS;

export function makeSample(pageCount: number): Buffer {
  const pages = Array.from({ length: pageCount }, (_, index) => 4 + index * OBJECTS_PER_PAGE);
  const fonts = FONTS.map(
    (name, at) => `/F${at}<</Type/Font/Subtype/Type1/BaseFont/${name}/Encoding/WinAnsiEncoding>>`,
  );
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pageCount}/Kids[${pages.map((number) => `${number} 0 R`).join(" ")}]>>`,
    `<</Font<<${fonts.join("")}>>/ExtGState<</G<</ca 0.5>>>>>>`,
    ...pages.flatMap(pageObjects),
  ];
  let body = "%PDF-1.7\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${body.length}\n%%EOF\n`;
  return Buffer.from(body + table + trailer, "latin1");
}

/** The page whose object has this number, its content and its links. */
function pageObjects(number: number): string[] {
  const lines = Array.from({ length: LINES }, (_, line) => drawLine(number + line, 780 - 14.4 * line));
  const content = deflateSync(Buffer.from(lines.join("\n"), "latin1")).toString("latin1");
  const links = Array.from({ length: LINKS }, (_, at) => {
    const action = `/A<</S/GoTo/D[${number} 0 R/XYZ 72.5 ${at}.25 null]/T(section.${at})>>`;
    return `<</Type/Annot/Subtype/Link/Border[0 0 0]/Rect[72.125 ${700 + at}.5 90.75 ${710 + at}.5]${action}>>`;
  });
  const annotations = links.map((_, at) => `${number + 2 + at} 0 R`).join(" ");
  return [
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 595.28 841.89]/Resources 3 0 R/Contents ${number + 1} 0 R/Annots[${annotations}]>>`,
    `<</Filter/FlateDecode/Length ${content.length}>>\nstream\n${content}\nendstream`,
    ...links,
  ];
}

function drawLine(seed: number, y: number): string {
  const words = Array.from({ length: WORDS_PER_LINE }, (_, at) => WORDS[(seed * WORDS_PER_LINE + at) % WORDS.length]);
  const show = (from: number, to: number): string =>
    `/F${(seed + from) % FONTS.length} 10.9 Tf [(${words.slice(from, to).join(")-333(")})-333]TJ`;
  const [x, curveY] = [72 + (seed % 400), (y / 3).toFixed(3)];
  return [
    `0 g 0 G BT 72.125 ${y.toFixed(3)} Td ${show(0, 5)} ${show(5, 6)} ${show(6, WORDS_PER_LINE)} ET`,
    `q 1 0 0 1 ${x} ${curveY} cm 0 0 40 40 re W n /G gs 0.2 0.4 0.8 rg 0.4 w [] 0 d`,
    "0.0 0.0 m 8.25 9.5 l 12.5 20.75 24.1 20.3 30.9 4.2 c h B Q",
  ].join("\n");
}
