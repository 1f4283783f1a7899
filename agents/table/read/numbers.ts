import type { Cell } from "./source.ts";

const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));
const UNIT = /^(?:(?:US|R)?\p{Sc}|USD|EUR|GBP|CHF)\s*|\s*(?:\p{Sc}|%|USD|EUR|GBP|CHF|RUB|руб\.?|元|zł|kr\.?)$/gu;
/** Groups of three, or India's of two and then three, and then the fraction. */
const shapeOf = (group: string, mark: string): RegExp =>
  new RegExp(
    `^([1-9]\\d{0,2}(?:[${group} '’]\\d{3})+|[1-9]\\d?(?:,\\d\\d)+,\\d{3}|\\d*)(?:[${mark}](\\d*))?(e[-+]?\\d+)?$`,
    "i",
  );
const SHAPES = { ".": shapeOf(",", "."), ",": shapeOf(".", ",") };

/** NaN if the cell is no number with this decimal mark. A currency or percent sign is dropped. */
export function parseNumber(cell: Cell, decimal: "." | ","): number {
  if (typeof cell === "number") return cell;
  const mark = decimal.charCodeAt(0);
  const start = cell.charCodeAt(0) === 45 ? 1 : 0;
  let digits = 0;
  let markAt = -1;
  // Up to 15 digits and their power of ten are exact, so that one division rounds correctly.
  if (cell.length > 15 || cell.length <= start) return parseWritten(cell, decimal);
  for (let at = start; at < cell.length; at++) {
    const code = cell.charCodeAt(at);
    if (code >= 48 && code <= 57) digits = 10 * digits + code - 48;
    else if (code === mark && markAt < 0 && at > start) markAt = at;
    else return parseWritten(cell, decimal);
  }
  const value = markAt < 0 ? digits : digits / (POWERS_OF_TEN[cell.length - 1 - markAt] ?? 1);
  return start ? 0 - value : value;
}

function parseWritten(cell: string, decimal: "." | ","): number {
  if (decimal === "." && /^-?\d+\.\d+$/.test(cell) && cell.length < 100) return Number(cell);
  if (cell.length > 60) return Number.NaN;
  const bare = cell
    .normalize("NFKC")
    .replace(/[−–]/g, "-")
    .replace(/^'|^="(.*)"$/, "$1")
    .replace(UNIT, "");
  const negative = /^-\s*(.*)$|^\((.*)\)$|^(.*)-$/.exec(bare);
  const unsigned = negative ? (negative[1] ?? negative[2] ?? negative[3] ?? "") : bare.replace(/^\+/, "");
  const [, whole = "", fraction = "", exponent = ""] = SHAPES[decimal].exec(unsigned.replace(UNIT, "")) ?? [];
  const value = Number(`${whole.replace(/\D/g, "")}.${fraction}${exponent}`);
  if (!Number.isFinite(value)) return Number.NaN;
  return negative ? 0 - value : value;
}
