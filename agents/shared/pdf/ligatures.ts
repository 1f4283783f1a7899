import type { Glyphs } from "./glyphs.ts";

/**
 * Some Ghostscript versions swap the bytes of a ligature's letters, so that "fi" reads as 昀椀, and add up the last two
 * of three. Each repair has two units, so the glyphs keep their places.
 */
const REPAIRS: Readonly<Record<string, string>> = {
  昀昀: "ff",
  昀椀: "fi",
  昀氀: "fl",
  昀琀: "ft",
  琀椀: "ti",
  琀琀: "tt",
  昀케: "f\ufb01",
  昀툀: "f\ufb02",
};
const PAIR = `(?:${Object.keys(REPAIRS).join("|")})`;
/** Only at the side of a Latin letter, since 昀昀 is also a Chinese name. */
const GARBLED = new RegExp(`${PAIR}(?:(?<=\\p{sc=Latin}..)|(?=\\p{sc=Latin}))`, "gu");

export function repairLigatures(glyphs: Glyphs): Glyphs {
  return { ...glyphs, text: glyphs.text.replace(GARBLED, (pair) => REPAIRS[pair] ?? pair) };
}
