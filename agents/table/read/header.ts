// Finds where the table starts, below any title.
import { parseDate } from "./dates.ts";
import { parseNumber } from "./numbers.ts";
import type { Cell } from "./source.ts";

export interface SampledRow {
  readonly cells: readonly Cell[];
  readonly row: number;
}

export interface Header {
  /** One for each column, unique, and empty where the file gives none. */
  readonly names: readonly string[];
  /** The header's own cells. There are none if the table starts with data. */
  readonly cells: readonly Cell[];
  readonly firstDataRow: number;
  /** A title above the header, or units below it. */
  readonly hasExtraRows: boolean;
}

/** `rows` are the file's first ones that are not blank. */
export function findHeader(rows: readonly SampledRow[]): Header | undefined {
  const countFilled = ({ cells }: SampledRow): number => cells.filter((cell) => cell !== "").length;
  const usual = upperQuartile(rows.map(countFilled));
  const hasValues = (row?: SampledRow): boolean => row?.cells.some((cell) => kindOf(cell) !== "text") ?? false;
  const at = rows.findIndex((row, index) => {
    const [next, afterNext] = [rows[index + 1], rows[index + 2]];
    if (/^(?:# |sep=)/.test(String(row.cells[0]))) return false;
    if (usual === 1 && next && next.row > row.row + 1 && afterNext && !hasValues(next) && hasValues(afterNext))
      return false;
    return countFilled(row) >= usual || (countFilled(row) > usual / 2 && !hasValues(row) && hasValues(next));
  });
  const [first, second] = [rows[at], rows[at + 1]];
  if (!first) return undefined;
  const extents = rows.slice(at).map(({ cells }) => cells.findLastIndex((cell) => cell !== "") + 1);
  const width = Math.max(extents[0] ?? 0, upperQuartile(extents), Math.min(first.cells.length, Math.max(...extents)));
  const cells = isData(first.cells, second?.cells ?? []) ? [] : first.cells;
  const hasUnits = cells.length > 0 && second !== undefined && isUnits(second.cells, rows[at + 2]?.cells ?? []);
  return {
    names: makeUnique(Array.from({ length: width }, (_, index) => String(cells[index] ?? "").replace(/\s+/g, " "))),
    cells,
    firstDataRow: hasUnits ? second.row + 1 : first.row + Math.sign(cells.length),
    hasExtraRows: at > 0 || hasUnits,
  };
}

function upperQuartile(counts: readonly number[]): number {
  return counts.toSorted((a, b) => a - b)[Math.floor(0.75 * counts.length)] ?? 0;
}

function kindOf(cell: Cell): "number" | "date" | "text" {
  if (!Number.isNaN(parseNumber(cell, ".")) || !Number.isNaN(parseNumber(cell, ","))) return "number";
  return Number.isNaN(parseDate(cell, true)) && Number.isNaN(parseDate(cell, false)) ? "text" : "date";
}

/** A row is data if it has numbers and dates where the next one does. Years alone are names of columns. */
function isData(cells: readonly Cell[], next: readonly Cell[]): boolean {
  const pairs = next
    .map((cell, index) => ({ below: kindOf(cell), cell: cells[index] ?? "" }))
    .filter(({ below, cell }) => below !== "text" && cell !== "");
  return (
    pairs.every(({ below, cell }) => kindOf(cell) === below) &&
    pairs.some(({ cell }) => !/^(19|20)\d\d$/.test(String(cell)))
  );
}

/** Words such as "kg" or "°C", only ever above numbers and dates. */
function isUnits(cells: readonly Cell[], next: readonly Cell[]): boolean {
  const filled = cells.flatMap((cell, index) => (cell === "" ? [] : { cell, below: next[index] ?? "" }));
  return filled.every(({ cell, below }) => kindOf(cell) === "text" && kindOf(below) !== "text");
}

function makeUnique(names: readonly string[]): string[] {
  const taken = new Set<string>();
  return names.map((name, index) => {
    const unique = name !== "" && taken.has(name) ? `${name} (${index + 1})` : name;
    taken.add(unique);
    return unique;
  });
}
