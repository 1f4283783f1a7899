import { UNSPACED } from "../scripts.ts";
import { type Box, boxOf, type Glyphs, isBlank } from "./glyphs.ts";

/** Glyphs from `start` up to `end`, drawn one beside the other. It never crosses the gutter between two columns. */
export interface Line extends Box {
  readonly start: number;
  end: number;
  /** The way the text runs, in quarter turns clockwise. Vertical Chinese and Japanese count as one. */
  turn: number;
}

/** In line heights. */
export const WIDEST_SPACE = 0.8;

export function findLines(glyphs: Glyphs, start = 0, end = glyphs.text.length): Line[] {
  const lines: Line[] = [];
  let line: Line | undefined;
  for (let glyph = start; glyph < end; glyph++) {
    if (isBlank(glyphs, glyph)) continue;
    const box = boxOf(glyphs, glyph);
    const turn = glyphs.turns[glyph] ?? 0;
    if (line && turn === glyphs.turns[line.start] && continues(glyphs, line, box, glyph)) {
      if (box.left < line.left) line.left = box.left;
      if (box.top > line.top) line.top = box.top;
      if (box.right > line.right) line.right = box.right;
      if (box.bottom < line.bottom) line.bottom = box.bottom;
      line.end = glyph + 1;
    } else {
      line = { left: box.left, top: box.top, right: box.right, bottom: box.bottom, start: glyph, end: glyph + 1, turn };
      lines.push(line);
    }
  }
  return lines;
}

/** A line's second glyph may show that it runs downwards, and then `line.turn` is set. */
function continues(glyphs: Glyphs, line: Line, box: Box, glyph: number): boolean {
  if (isBeside(line, box, line.turn)) return isBeside(boxOf(glyphs, line.end - 1), box, line.turn);
  const { text } = glyphs;
  const mayRunDown = line.turn === 0 && line.end - line.start === 1 && box.top < line.top;
  if (!mayRunDown || !UNSPACED.test(text.charAt(line.start) + text.charAt(glyph))) return false;
  if (line.bottom - box.top > (box.top - box.bottom) / 4 || !isBeside(line, box, 1)) return false;
  line.turn = 1;
  return true;
}

function isBeside(a: Box, b: Box, turn: number): boolean {
  const overlapX = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const overlapY = Math.min(a.top, b.top) - Math.max(a.bottom, b.bottom);
  const isLevel = turn % 2 === 0;
  const height = isLevel ? Math.min(a.top - a.bottom, b.top - b.bottom) : Math.min(a.right - a.left, b.right - b.left);
  return (isLevel ? overlapY : overlapX) >= height / 2 && -(isLevel ? overlapX : overlapY) <= WIDEST_SPACE * height;
}
