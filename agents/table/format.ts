// Values as people read them, in a reply or a chart.
import { escapeMarkdown } from "../shared/markdown.ts";

const MOST_NAMES = 20;

export function shorten(text: string, most = 40): string {
  const characters = [...text.slice(0, 2 * most + 1)];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : text;
}

/** A user's text, for a Markdown reply. */
export function quote(text: string): string {
  return `“${escapeMarkdown(shorten(text, 60))}”`;
}

export function listNames(named: readonly { readonly name: string }[]): string {
  const names = named.slice(0, MOST_NAMES).map(({ name }) => quote(name));
  return names.join(", ") + (named.length > MOST_NAMES ? ` and ${named.length - MOST_NAMES} more` : "");
}

/** Six digits, or all those before the point. */
export function formatNumber(value: number): string {
  const rounded = Math.abs(value) >= 1e5 ? Math.round(value) : Number(value.toPrecision(6));
  return Math.abs(rounded) < 1e4 ? String(rounded) : String(rounded).replace(/(?<!\.\d*)\B(?=(\d{3})+(\.|$))/g, ",");
}

export function formatDate(ms: number): string {
  return new Date(ms)
    .toISOString()
    .replace(/(?:T00:00:00)?\.000Z|Z/, "")
    .replace("T", " ");
}
