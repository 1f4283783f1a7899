import { formatCount } from "../../shared/count.ts";
import { escapeMarkdown } from "../../shared/markdown.ts";
import { swatchOf } from "./colors.ts";
import { formatPages, type Summary } from "./summary.ts";

/** The HTML page lists them all. */
const PAGE_RANGES = 30;

export function formatReply({ name, pageCount, keywords, unsearchedPages, notes }: Summary): string {
  const total = keywords.reduce((sum, { count }) => sum + count, 0);
  const found = total === 0 ? "no matches" : formatCount(total, "match", "matches");
  const searched = unsearchedPages.length > 0 ? `${pageCount - unsearchedPages.length} of ` : "";
  const lines = keywords.map(({ text, count, pages, suggestions }, keyword) => {
    const label = `**${escapeMarkdown(text)}**`;
    if (count > 0) return `- ${swatchOf(keyword) ?? "▫️"} ${label}: ${count} (${formatPages(pages, PAGE_RANGES)})`;
    const nearest = suggestions.map(escapeMarkdown).join(", ");
    return `- ${label}: 0 (not found${nearest && `; nearest in the document: ${nearest}`})`;
  });
  const heading = `**${escapeMarkdown(name)}**: ${found} (${searched}${formatCount(pageCount, "page")} searched)`;
  return [heading, lines.join("\n"), ...notes.map(escapeMarkdown)].join("\n\n");
}
