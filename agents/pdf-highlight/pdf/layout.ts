// Recovers lines and columns from where the glyphs are, since a PDF may draw them in any order.
import { UNSPACED } from "../match/fold.ts";
import { type Box, boxOf, type Glyphs, isBlank } from "./glyphs.ts";

/** Glyphs from `start` up to `end` that stand side by side. It never crosses the gutter between two columns. */
export interface Line extends Box {
  readonly start: number;
  end: number;
  /** The way the text runs, in quarter turns clockwise. Vertical Chinese and Japanese count as one. */
  turn: number;
}

/** One order in which to read a page. */
export interface Reading {
  readonly text: string;
  /** The glyph at each offset of `text`, or -1 for a line end that was added. */
  readonly glyphAt: Int32Array;
}

/** Both in line heights. */
const WIDEST_SPACE = 0.8;
const WIDEST_LEADING = 1.5;
/** How many lines are considered as the next one. It keeps a crowded map or table from costing n². */
const CANDIDATES = 200;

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
function continues({ text }: Glyphs, line: Line, box: Box, glyph: number): boolean {
  if (isBeside(line, box, line.turn)) return true;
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

/** Follows each line with the one under it. Blocks keep the order in which their first lines are drawn. */
export function findBlocks(lines: readonly Line[]): Line[][] {
  const placed = lines.map((line) => ({ line, box: upright(line) }));
  placed.sort((a, b) => a.line.turn - b.line.turn || b.box.top - a.box.top);
  const nextOf = new Map<Line, Line>();
  const followers = new Set<Line>();
  placed.forEach(({ line, box }, index) => {
    const height = box.top - box.bottom;
    for (let next = index + 1; next <= index + CANDIDATES; next++) {
      const below = placed[next];
      if (below?.line.turn !== line.turn || box.bottom - below.box.top > WIDEST_LEADING * height) return;
      if (below.box.top > box.top - height / 2 || below.box.left >= box.right || below.box.right <= box.left) continue;
      if (followers.has(below.line)) return;
      nextOf.set(line, below.line);
      followers.add(below.line);
      return;
    }
  });
  return lines
    .filter((line) => !followers.has(line))
    .map((first) => {
      const block: Line[] = [];
      for (let line: Line | undefined = first; line; line = nextOf.get(line)) block.push(line);
      return block;
    });
}

/** The box as it stands once the page is turned so that the line is level. */
function upright({ left, top, right, bottom, turn }: Line): Box {
  if (turn === 1) return { left: -top, top: right, right: -bottom, bottom: left };
  if (turn === 2) return { left: -right, top: -bottom, right: -left, bottom: -top };
  if (turn === 3) return { left: bottom, top: -left, right: top, bottom: -right };
  return { left, top, right, bottom };
}

export function readAsDrawn({ text }: Glyphs): Reading {
  const glyphAt = new Int32Array(text.length);
  for (let glyph = 0; glyph < text.length; glyph++) glyphAt[glyph] = glyph;
  return { text, glyphAt };
}

export function readByBlock(glyphs: Glyphs, blocks: readonly Line[][]): Reading {
  const text = blocks
    .map((block) => `${block.map((line) => `${glyphs.text.slice(line.start, line.end)}\n`).join("")}\n`)
    .join("");
  const glyphAt = new Int32Array(text.length).fill(-1);
  let offset = 0;
  for (const block of blocks) {
    for (const { start, end } of block) {
      for (let glyph = start; glyph < end; glyph++) glyphAt[offset++] = glyph;
      offset++;
    }
    offset++;
  }
  return { text, glyphAt };
}

/**
 * Whether a person needs the blocks to follow the page: its prose is drawn across the columns, or runs downwards.
 * The cells of a table are short, and are better read as drawn.
 */
export function isDrawnOutOfOrder(blocks: readonly Line[][]): boolean {
  let balance = 0;
  for (const block of blocks) {
    block.forEach((line, index) => {
      const previous = block[index - 1];
      if (!previous) return;
      const length = line.end - line.start;
      const skipped = line.start - previous.end;
      const isProse = length >= 20 || line.turn === 1;
      balance += isProse && (skipped < 0 || skipped >= 20) ? 3 * length : -length;
    });
  }
  return balance > 0;
}
