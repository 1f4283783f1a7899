import { formatCount } from "../../shared/count.ts";
import { Failure } from "../../shared/protocol.ts";
import type { Panel } from "../chart/chart.ts";
import { chooseOne, namedOrAll, Question } from "../choose.ts";
import { formatDate, listNames, quote } from "../format.ts";
import type { Report, Row } from "../output.ts";
import type { Column } from "../read/columns.ts";
import { tooLarge } from "../read/source.ts";
import type { Table } from "../read/table.ts";
import type { Aggregate, Request } from "../request.ts";
import { parseWindow } from "./window.ts";

const MOST_WINDOWS = 200_000;
const MOST_VALUES = 2_000_000;
const MOST_PANELS = 4;

export async function downsample(table: Table, request: Request): Promise<Report> {
  const ofType = (type: Column["type"]): Column[] => table.columns.filter((column) => column.type === type);
  const time = chooseOne(table, ofType("date"), request, "dates");
  const window = parseWindow(request.window ?? "");
  if (!window) throw new Question("How long is a window? For example: `15min`, `1h`, `1d`, `1w` or `1mo`.");
  if (time.doubt) {
    throw new Question(`Is ${quote(time.doubt.cell)} in ${quote(time.name)} written \`day first\` or \`month first\`?`);
  }
  const wrong = table.columns.find(
    ({ name, type }) => request.columns.includes(name) && type !== "number" && type !== "date",
  );
  if (wrong) throw new Failure("no_column", `The column "${wrong.name}" has no numbers to aggregate. Leave it out.`);
  const aggregate = request.aggregate ?? "mean";
  const columns = namedOrAll(ofType("number"), request);
  const capacity = Math.min(MOST_WINDOWS, Math.floor(MOST_VALUES / columns.length));
  const series = columns.map((column) => ({ column, totals: new Totals(aggregate, capacity) }));
  const rowCounts = new Uint32Array(capacity);
  const slots = new Map<number, number>();
  let dated = 0;

  const rows = await table.read([time, ...columns], (cells, row) => {
    const ms = time.valueIn(cells, row);
    if (Number.isNaN(ms)) return;
    dated++;
    const index = window.indexOf(ms);
    const slot = slots.get(index) ?? slots.size;
    if (slot === capacity) {
      throw tooLarge(table.name, `${formatCount(capacity, "window")} of ${window.label}`, "Choose a longer window.");
    }
    if (slot === slots.size) slots.set(index, slot);
    rowCounts[slot] = (rowCounts[slot] ?? 0) + 1;
    for (const { column, totals } of series) totals.add(slot, column.valueIn(cells, row), ms);
  });
  if (dated < rows) table.notes.push(`I left out ${formatCount(rows - dated, "row")} with no date.`);
  if (series.length > MOST_PANELS) table.notes.push(`The chart shows ${MOST_PANELS} columns. The CSV has all.`);

  const indexes = Float64Array.from(slots.keys()).sort();
  const starts = indexes.map(window.startOf);
  const order = indexes.map((index) => slots.get(index) ?? 0);
  const toPanel = (name: string, measure: string, read: (slot: number) => number): Panel => {
    return { kind: "line", name, measure, timeName: time.name, times: starts, values: order.map(read) };
  };
  const panels = series
    .slice(0, MOST_PANELS)
    .map(({ column, totals }) => toPanel(column.name, aggregate, (slot) => totals.result(slot)));
  if (panels.length === 0) panels.push(toPanel("rows", "count", (slot) => rowCounts[slot] ?? 0));
  function* toRows(): Generator<Row> {
    yield [time.name, ...columns.map(({ name }) => name), "rows"];
    for (const [at, slot] of order.entries()) {
      yield [formatDate(starts[at] ?? 0), ...series.map(({ totals }) => totals.result(slot)), rowCounts[slot]];
    }
  }
  const [from, to] = [formatDate(starts[0] ?? 0), formatDate(starts.at(-1) ?? 0)];
  const size = `${formatCount(dated, "row")} in ${formatCount(slots.size, "window")} of ${window.label}`;
  const what = columns.length > 0 ? `the ${aggregate} of ${listNames(columns)}` : "its number of rows";
  return {
    text: `${size}, by ${quote(time.name)}, from ${from} to ${to}. Each window has ${what}.`,
    data: { rows: dated, windows: slots.size, from, to },
    sheets: { downsampled: toRows() },
    chart: { title: table.name, subtitle: size, panels },
  };
}

/** One column's aggregate for each window. */
class Totals {
  readonly #aggregate: Aggregate;
  readonly #values: Float64Array;
  readonly #counts: Uint32Array;
  /** When the value kept by `first` or `last` was measured, since rows come in any order. */
  readonly #times: Float64Array;

  constructor(aggregate: Aggregate, capacity: number) {
    this.#aggregate = aggregate;
    this.#values = new Float64Array(capacity);
    this.#counts = new Uint32Array(capacity);
    this.#times = new Float64Array(capacity);
  }

  add(slot: number, value: number, ms: number): void {
    if (Number.isNaN(value)) return;
    const [count = 0, kept = 0] = [this.#counts[slot], this.#values[slot]];
    this.#counts[slot] = count + 1;
    if (this.#aggregate === "first" || this.#aggregate === "last") {
      const isEarlier = ms < (this.#times[slot] ?? 0);
      if (count > 0 && isEarlier !== (this.#aggregate === "first")) return;
      this.#times[slot] = ms;
      this.#values[slot] = value;
    } else if (count === 0) this.#values[slot] = value;
    else if (this.#aggregate === "min") this.#values[slot] = Math.min(kept, value);
    else if (this.#aggregate === "max") this.#values[slot] = Math.max(kept, value);
    else this.#values[slot] = kept + value;
  }

  /** NaN for a window with no value. Fifteen digits hide the binary noise in 0.1 + 0.2. */
  result(slot: number): number {
    const [count = 0, value = 0] = [this.#counts[slot], this.#values[slot]];
    if (this.#aggregate === "count") return count;
    return count === 0 ? Number.NaN : Number((this.#aggregate === "mean" ? value / count : value).toPrecision(15));
  }
}
