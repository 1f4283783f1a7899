import readWorkbook from "read-excel-file/universal";
import type { AgentFile } from "../../../src/contract/agent.ts";
import { formatCount } from "../../shared/count.ts";
import { Failure } from "../../shared/protocol.ts";
import type { Converted } from "../document.ts";
import { formatTable } from "../table.ts";
import type { Package } from "./office.ts";

const MOST_CELLS = 5_000_000;
/** A cell with an address and contents. One that only has a style closes itself. */
const FILLED_CELL = /<(?:\w+:)?c\s[^<>]*?\br="([A-Z]+)(\d+)"[^<>]*(?<!\/)>/g;
const FORMULA_WITHOUT_RESULT = /(?<!t="str"[^<>]*)><f>[^<]*<\/f>(?:<v ?\/>|<v><\/v>)?<\/c>/;
/** Excel's day 0. A time of day, or a duration, is a date that falls just after it. */
const DAY_ZERO_MS = Date.UTC(1899, 11, 30);
const YEAR_MS = 365 * 86_400_000;

export async function readXlsx({ name }: AgentFile, { parts, archive }: Package): Promise<Converted> {
  const sheetXml = Object.entries(parts).flatMap(([path, xml]) => (path.includes("worksheets/") ? xml.toString() : []));
  if (sheetXml.reduce((sum, xml) => sum + countPlaces(xml), 0) > MOST_CELLS) {
    const limit = formatCount(MOST_CELLS, "cell");
    throw new Failure(
      "too_large",
      `${name} spans more than ${limit}. Split it, or delete stray cells far from the rest.`,
    );
  }
  const sheets = await readWorkbook(new Blob([archive]));
  const sections = sheets.map(({ sheet, data }) => {
    const rows = data.filter((row) => row.some((cell) => cell !== null)).map((row) => row.map(formatValue));
    return `## ${sheet}\n\n${rows.length > 0 ? formatTable(rows) : "[This sheet is empty.]"}\n`;
  });
  const notes = sheetXml.some((xml) => FORMULA_WITHOUT_RESULT.test(xml))
    ? ["Some formulas have no saved result, so their cells are empty. Open the file in a spreadsheet and save it."]
    : [];
  return { markdown: sections.join("\n"), kind: `a workbook of ${formatCount(sheets.length, "sheet")}`, notes };
}

/** The parser makes room for every place from A1 to the farthest cell. */
function countPlaces(xml: string): number {
  let [rows, columns] = [0, 0];
  for (const [, letters = "", row] of xml.matchAll(FILLED_CELL)) {
    const column = [...letters].reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0);
    [rows, columns] = [Math.max(rows, Number(row)), Math.max(columns, column)];
  }
  return rows * columns;
}

function formatValue(value: unknown): string {
  if (value instanceof Date) return formatDate(value);
  // Excel shows 15 digits, which hides the binary noise in 0.1 + 0.2.
  if (typeof value === "number" && !Number.isInteger(value)) return String(Number(value.toPrecision(15)));
  return String(value ?? "");
}

function formatDate(date: Date): string {
  const roundedMs = Math.round(date.getTime() / 1000) * 1000;
  const [day = "", time = ""] = new Date(roundedMs).toJSON()?.split(/[T.]/) ?? ["#DATE!", "00:00:00"];
  const elapsedMs = roundedMs - DAY_ZERO_MS;
  if (elapsedMs >= 0 && elapsedMs < YEAR_MS) {
    return String(Math.floor(elapsedMs / 3_600_000)).padStart(2, "0") + time.slice(2);
  }
  return time === "00:00:00" ? day : `${day} ${time}`;
}
