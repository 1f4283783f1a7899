// Puts right the characters that a PDF stores differently from how they read.
import { boxOf, type Glyphs } from "./glyphs.ts";
import { repairLigatures } from "./ligatures.ts";

const COMBINING: Readonly<Record<string, string>> = {
  "`": "\u0300",
  "´": "\u0301",
  ˆ: "\u0302",
  "^": "\u0302",
  "˜": "\u0303",
  "~": "\u0303",
  "¯": "\u0304",
  "˘": "\u0306",
  "˙": "\u0307",
  "¨": "\u0308",
  "˚": "\u030a",
  "˝": "\u030b",
  ˇ: "\u030c",
  "¸": "\u0327",
  "˛": "\u0328",
};
const SPACING_ACCENT = /[`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛]/g;
const ALEF_LAM = /[آأإا]ل/g;
const ARABIC_RUN = /[\u0621-\u064a\u066e-\u06d3]{2,}/g;
const WORD_JOINER = "\u2060";

export function repairGlyphs(stored: Glyphs): Glyphs {
  const glyphs = repairLigatures(stored);
  const edits = new Map([...attachAccents(glyphs), ...turnLigatures(glyphs)]);
  if (edits.size === 0) return glyphs;
  const units = glyphs.text.split("");
  for (const [glyph, unit] of edits) units[glyph] = unit;
  return { ...glyphs, text: units.join("") };
}

type Edit = [glyph: number, unit: string];

/** TeX draws é as a free-standing accent with an e under it. */
function* attachAccents(glyphs: Glyphs): Generator<Edit> {
  const { text } = glyphs;
  for (const { 0: accent, index } of text.matchAll(SPACING_ACCENT)) {
    const { left, top, right, bottom } = boxOf(glyphs, index);
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    const base = [index + 1, index - 1].find((glyph) => {
      const box = boxOf(glyphs, glyph);
      return /\p{L}/u.test(text.charAt(glyph)) && x > box.left && x < box.right && y > box.bottom && y < box.top;
    });
    if (base === undefined) continue;
    const composed = (text.charAt(base).replace("ı", "i") + COMBINING[accent]).normalize("NFC");
    if (composed.length > 1) continue;
    yield [base, composed];
    yield [index, WORD_JOINER];
  }
}

/**
 * Right-to-left text is reversed as it is read, and with it the letters inside each ligature, which share one box.
 * No font joins alef to a following lam, so that pair shows that a page has the fault.
 */
function* turnLigatures(glyphs: Glyphs): Generator<Edit> {
  const { text, boxes } = glyphs;
  const sharesBoxWithNext = (glyph: number): boolean =>
    [0, 1, 2, 3].every((side) => boxes[4 * glyph + side] === boxes[4 * glyph + 4 + side]);
  const hasOwnBox = (pair: number): boolean => !sharesBoxWithNext(pair - 1) && !sharesBoxWithNext(pair + 1);
  if (![...text.matchAll(ALEF_LAM)].some(({ index }) => sharesBoxWithNext(index) && hasOwnBox(index))) return;
  for (const { 0: run, index } of text.matchAll(ARABIC_RUN)) {
    for (let first = index, last = index; first < index + run.length; first = ++last) {
      while (last + 1 < index + run.length && sharesBoxWithNext(last)) last++;
      for (let glyph = first; glyph <= last; glyph++) yield [glyph, text.charAt(first + last - glyph)];
    }
  }
}
