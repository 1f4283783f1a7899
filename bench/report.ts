import type { Row } from "./measure.ts";

const HEAD = ["Measure", "deerbridge", "Against", "Ratio", "Goal", "Met"];

export function table(rows: readonly Row[]): string {
  return [HEAD, HEAD.map(() => "---"), ...rows.map(cellsOf)].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export function isMet({ value, baseline, goal }: Row): boolean {
  if (!goal) return true;
  const judged = value / (baseline?.value ?? 1);
  return "atMost" in goal ? judged <= goal.atMost : judged >= goal.atLeast;
}

function cellsOf(row: Row): string[] {
  const { label, unit, value, baseline, goal } = row;
  const amount = (figure: number): string => `${Number(figure.toPrecision(3)).toLocaleString("en")} ${unit}`;
  const bound = (figure: number): string => (baseline ? `${figure}×` : amount(figure));
  return [
    label,
    amount(value),
    baseline ? `${baseline.name}: ${amount(baseline.value)}` : "",
    baseline ? `${(value / baseline.value).toFixed(2)}×` : "",
    goal ? ("atMost" in goal ? `≤ ${bound(goal.atMost)}` : `≥ ${bound(goal.atLeast)}`) : "",
    goal ? (isMet(row) ? "yes" : "**no**") : "",
  ];
}
