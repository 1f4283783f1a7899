// Recovers columns from where the lines are, since a PDF may draw them in any order.
import type { Box, Glyphs } from "./glyphs.ts";
import { findLines, type Line, WIDEST_SPACE } from "./lines.ts";

/** One order in which to read a page. */
export interface Reading {
  readonly text: string;
  /** The glyph at each offset of `text`, or -1 for white space that was added. */
  readonly glyphAt: Int32Array;
}

/** Lines that make up one row of a column, such as a bold word and the rest. The box is turned to be level. */
interface Row extends Box {
  readonly turn: number;
  readonly lines: Line[];
}

/** In line heights. */
const WIDEST_LEADING = 1.5;
const NARROWEST_SPACE = 0.12;
const NARROWEST_GUTTER = 0.4;
/** How many neighbours of a line are looked at. It keeps a crowded map or table from costing n². */
const CANDIDATES = 200;
/** A row with fewer characters is more likely a table's cell. */
const PROSE_LENGTH = 20;

export const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/** The page as it is drawn and column by column. The one that a person would rather read comes first. */
export function findReadings(glyphs: Glyphs): [Reading, Reading] {
  const blocks = findBlocks(findRows(findLines(glyphs)));
  const [drawn, byBlock] = [readAsDrawn(glyphs), readByBlock(glyphs, blocks)];
  return isDrawnOutOfOrder(blocks) ? [byBlock, drawn] : [drawn, byBlock];
}

function findRows(lines: readonly Line[]): Row[] {
  const rows: Row[] = [];
  const pieces = lines.map(toRow);
  const inColumn = new Set(
    pieces.filter((piece, index) => isRightAbove(pieces[index - 1], piece) || isRightAbove(piece, pieces[index + 1])),
  );
  for (const piece of pieces.sort((a, b) => a.turn - b.turn || a.left - b.left)) {
    const row = findRowBefore(piece, rows);
    if (!row || (inColumn.has(piece) && isAcrossGutter(row, piece))) rows.push(piece);
    else {
      row.lines.push(...piece.lines);
      row.top = Math.max(row.top, piece.top);
      row.right = Math.max(row.right, piece.right);
      row.bottom = Math.min(row.bottom, piece.bottom);
    }
  }
  return rows;
}

function isRightAbove(upper: Row | undefined, lower: Row | undefined): boolean {
  if (!upper || !lower || upper.turn !== lower.turn) return false;
  const height = heightOf(upper);
  const isNext = lower.top <= upper.top - height / 2 && upper.bottom - lower.top <= WIDEST_LEADING * height;
  return isNext && lower.left < upper.right && lower.right > upper.left;
}

/** A gutter can be as narrow as a wide space. What tells them apart is that other prose is drawn in between. */
function isAcrossGutter(row: Row, piece: Row): boolean {
  const [before, after] = [row.lines.at(-1), piece.lines[0]];
  if (!before || !after || piece.left - row.right < NARROWEST_GUTTER * heightOf(piece)) return false;
  return Math.max(after.start - before.end, before.start - after.end) >= PROSE_LENGTH;
}

function findRowBefore(piece: Row, rows: readonly Row[]): Row | undefined {
  for (let index = rows.length - 1; index >= Math.max(0, rows.length - CANDIDATES); index--) {
    const row = rows[index];
    if (row?.turn !== piece.turn) return undefined;
    const smaller = Math.min(heightOf(row), heightOf(piece));
    const overlap = Math.min(row.top, piece.top) - Math.max(row.bottom, piece.bottom);
    // A drop capital or an icon stands beside several rows, and belongs to none.
    const isAlike = Math.max(heightOf(row), heightOf(piece)) < 2 * smaller;
    if (isAlike && overlap >= smaller / 2 && Math.abs(piece.left - row.right) <= WIDEST_SPACE * smaller) return row;
  }
  return undefined;
}

/** Follows each row with the one under it. Blocks keep the order in which their first rows are drawn. */
function findBlocks(rows: Row[]): Row[][] {
  rows.sort((a, b) => a.turn - b.turn || b.top - a.top);
  const blocks: Row[][] = [];
  const above = new Map<Row, { block: Row[]; overlap: number }>();
  rows.forEach((row, index) => {
    const block = above.get(row)?.block ?? [];
    if (block.push(row) === 1) blocks.push(block);
    const below = findRowBelow(row, rows, index);
    if (!below) return;
    // A footnote's number and its first row are both above its second row, which goes to the wider of them.
    const overlap = Math.min(row.right, below.right) - Math.max(row.left, below.left);
    if (overlap > (above.get(below)?.overlap ?? 0)) above.set(below, { block, overlap });
  });
  return blocks.sort(([a], [b]) => (a?.lines[0]?.start ?? 0) - (b?.lines[0]?.start ?? 0));
}

function findRowBelow(row: Row, rows: readonly Row[], position: number): Row | undefined {
  const height = heightOf(row);
  for (let index = position + 1; index <= position + CANDIDATES; index++) {
    const below = rows[index];
    if (below?.turn !== row.turn || row.bottom - below.top > WIDEST_LEADING * height) return undefined;
    if (below.top <= row.top - height / 2 && below.left < row.right && below.right > row.left) return below;
  }
  return undefined;
}

function heightOf({ top, bottom }: Box): number {
  return top - bottom;
}

function toRow(line: Line): Row {
  const { left, top, right, bottom, turn } = line;
  const lines = [line];
  if (turn === 1) return { left: -top, top: right, right: -bottom, bottom: left, turn, lines };
  if (turn === 2) return { left: -right, top: -bottom, right: -left, bottom: -top, turn, lines };
  if (turn === 3) return { left: bottom, top: -left, right: top, bottom: -right, turn, lines };
  return { left, top, right, bottom, turn, lines };
}

function readAsDrawn({ text }: Glyphs): Reading {
  const glyphAt = new Int32Array(text.length);
  for (let glyph = 0; glyph < text.length; glyph++) glyphAt[glyph] = glyph;
  return { text, glyphAt };
}

function readByBlock(glyphs: Glyphs, blocks: readonly Row[][]): Reading {
  // At worst, each glyph is a block of its own and is followed by two line ends.
  const glyphAt = new Int32Array(3 * glyphs.text.length).fill(-1);
  const textOf = ({ start, end }: Line): string => glyphs.text.slice(start, end);
  let text = "";
  for (const block of blocks) {
    for (const row of block) {
      const isBackwards = row.lines.length > 1 && row.lines.some((line) => RIGHT_TO_LEFT.test(textOf(line)));
      let previous: Line | undefined;
      for (const line of isBackwards ? row.lines.toReversed() : row.lines) {
        if (previous && areApart(toRow(previous), toRow(line))) text += " ";
        for (let glyph = line.start; glyph < line.end; glyph++) glyphAt[text.length + glyph - line.start] = glyph;
        text += textOf(line);
        previous = line;
      }
      text += "\n";
    }
    text += "\n";
  }
  return { text, glyphAt: glyphAt.subarray(0, text.length) };
}

function areApart(a: Box, b: Box): boolean {
  return Math.max(a.left, b.left) - Math.min(a.right, b.right) > NARROWEST_SPACE * heightOf(a);
}

/** True where much of the prose is not drawn next after the row above it. A table is better read as drawn. */
function isDrawnOutOfOrder(blocks: readonly Row[][]): boolean {
  let [jumbled, all] = [0, 0];
  for (const block of blocks) {
    block.forEach(({ lines, turn }, index) => {
      const [previous, first] = [block[index - 1]?.lines.at(-1), lines[0]];
      if (!previous || !first) return;
      const length = lines.reduce((sum, { start, end }) => sum + end - start, 0);
      const skipped = first.start - previous.end;
      if ((length >= PROSE_LENGTH || turn === 1) && (skipped < 0 || skipped >= PROSE_LENGTH)) jumbled += length;
      all += length;
    });
  }
  return jumbled > all / 4;
}
