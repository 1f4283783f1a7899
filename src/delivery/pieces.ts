import type { Root } from "mdast";
import type { Channel } from "../contract/channel.ts";
import { parseMarkdown } from "./markdown.ts";
import { split } from "./split.ts";

/** A longer answer would bury the chat. */
const MAX_PIECES = 5;

/** The messages that an answer takes on a channel, up to MAX_PIECES. The same text always splits the same way. */
export function piecesOf(markdown: string, channel: Channel): { pieces: Root[]; overflows: boolean } {
  const pieces: Root[] = [];
  for (const piece of everyPiece(markdown, channel)) {
    if (pieces.length === MAX_PIECES) return { pieces, overflows: true };
    pieces.push(piece);
  }
  return { pieces, overflows: false };
}

export function everyPiece(markdown: string, channel: Channel): Iterable<Root> {
  const root = parseMarkdown(markdown);
  return root.children.length === 0 ? [] : split(root, (body) => channel.fits(body));
}
