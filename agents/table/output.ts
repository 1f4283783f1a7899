import { appendFileSync } from "node:fs";
import { join, parse } from "node:path";
import type { Chart } from "./chart/chart.ts";
import { shorten } from "./format.ts";

export type Row = readonly (string | number | null | undefined)[];

export interface Report {
  /** Markdown. */
  readonly text: string;
  readonly data: object;
  /** The CSV files by the ending of their names. The first also names the chart. */
  readonly sheets: Readonly<Record<string, Iterable<Row>>>;
  readonly chart: Chart;
}

const FLUSH_CHARACTERS = 65_536;

export function outputPath(folder: string, inputName: string, ending: string): string {
  const stem = shorten(parse(inputName).name, 50).replace(/[^\p{L}\p{M}\p{N}_ -]+/gu, "_");
  return join(folder, `${stem || "table"}-${ending}`);
}

export function writeCsv(path: string, rows: Iterable<Row>): void {
  // Excel takes a file for UTF-8 only if it has the byte order mark.
  let pending = "\ufeff";
  for (const row of rows) {
    pending += `${row.map(formatCell).join(",")}\r\n`;
    if (pending.length < FLUSH_CHARACTERS) continue;
    appendFileSync(path, pending);
    pending = "";
  }
  appendFileSync(path, pending);
}

/** An apostrophe keeps a spreadsheet from running text as a formula. */
function formatCell(cell: Row[number]): string {
  if (typeof cell !== "string") return Number.isFinite(cell) ? String(cell) : "";
  const text = /^\s*[=+\-@＝＋－＠]/.test(cell) ? `'${cell}` : cell;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
