import { parseHTML } from "linkedom";
import mammoth from "mammoth";
import Turndown from "turndown";
import type { AgentFile } from "../../../src/contract/agent.ts";
import { formatCount } from "../../shared/count.ts";
import { Failure } from "../../shared/protocol.ts";
import type { Converted } from "../document.ts";
import { formatTable } from "../table.ts";
import type { Package } from "./office.ts";

interface Element {
  readonly tagName: string;
  readonly innerHTML: string;
  readonly outerHTML: string;
  readonly children: readonly Element[];
  getAttribute(name: string): string | null;
}

/** mammoth holds the whole XML tree, at some fifty times its size. */
const MOST_TEXT_MB = 15;
/** Word's own limit. */
const MOST_COLUMNS = 63;
const STYLES = ["p[style-name='Title'] => h1:fresh", "comment-reference => sup"];

const turndown = new Turndown({ headingStyle: "atx", bulletListMarker: "-", emDelimiter: "*" })
  .addRule("struck", { filter: ["s"], replacement: (text) => `~~${text}~~` })
  .addRule("picture", { filter: "img", replacement: (_, image) => `![${image.getAttribute("alt") ?? "picture"}]()` });

export async function readDocx({ name }: AgentFile, { archive }: Package): Promise<Converted> {
  if (archive.length > MOST_TEXT_MB * 2 ** 20) {
    throw new Failure("too_large", `${name} unpacks to more than ${MOST_TEXT_MB} MB. Split it, or save it as a PDF.`);
  }
  const convertImage = mammoth.images.imgElement(async () => ({ src: "" }));
  const { value: html } = await mammoth.convertToHtml({ buffer: archive }, { convertImage, styleMap: STYLES });
  const body: Element = parseHTML(`<html><body>${html}</body></html>`).document.body;
  // Block by block, since turndown's time grows with the square of a document's length.
  const blocks = body.children.map((block) =>
    block.tagName === "TABLE" ? formatTable(readRows(block)) : turndown.turndown(block.outerHTML),
  );
  const markdown = `${blocks.join("\n\n")}\n`;
  if (markdown.replaceAll("![picture]()", "").trim() === "") {
    throw new Failure("no_text", `${name} has no text. If it holds scans, save it as a PDF, and send that.`);
  }
  return { markdown, kind: `a Word document of ${formatCount(markdown.length, "character")}` };
}

/** A merged cell's text goes in its first place, and the others stay empty, so that columns keep in line. */
function readRows(table: Element): string[][] {
  const rows = table.children.flatMap((child) => (child.tagName === "TR" ? child : child.children));
  const grid = rows.map((): string[] => []);
  rows.forEach((row, top) => {
    let left = 0;
    for (const cell of row.children) {
      while (grid[top]?.[left] !== undefined) left++;
      const width = Math.min(Number(cell.getAttribute("colspan") ?? 1), MOST_COLUMNS);
      grid.slice(top, top + Number(cell.getAttribute("rowspan") ?? 1)).forEach((cells, down) => {
        for (let across = 0; across < width; across++) {
          cells[left + across] = down + across === 0 ? turndown.turndown(cell.innerHTML) : "";
        }
      });
    }
  });
  return grid;
}
