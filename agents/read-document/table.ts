/** The first row is the header. Cells are Markdown, and may hold line ends and bars. */
export function formatTable(rows: readonly (readonly string[])[]): string {
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  const [header = [], ...body] = rows;
  const fullHeader = Array.from({ length: width }, (_, column) => header[column] ?? "");
  return [fullHeader, fullHeader.map(() => "---"), ...body]
    .map((row) => `| ${Array.from(row, (cell = "") => formatCell(cell)).join(" | ")} |`)
    .join("\n");
}

function formatCell(cell: string): string {
  return cell.replaceAll("|", "\\|").replace(/[\r\n]+/g, "<br>");
}
