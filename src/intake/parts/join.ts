// Joins the parts of an album or of a long paste. Pure decisions.
import type { IncomingChoice, IncomingMessage } from "../../contract/incoming.ts";
import type { Caller } from "../../router/turn.ts";

/** An admitted event. */
export interface Arrival {
  readonly event: IncomingMessage | IncomingChoice;
  readonly caller: Caller;
  /** It is meant for the bot. In a group, one addressed part speaks for its whole album or paste. */
  readonly isAddressed: boolean;
  readonly isCommand: boolean;
}

export interface Held extends Arrival {
  readonly id: number;
  readonly receivedAtMs: number;
}

/** No platform marks the last part, so a pause stands for it. */
const ALBUM_PAUSE_MS = 1000;
export const PASTE_PAUSE_MS = 2000;

export function awaitsParts({ event }: Arrival): boolean {
  return event.type === "message" && (event.album !== undefined || event.mayContinue === true);
}

/** The first of a conversation's held events with the parts that belong to it, and the time when they are complete. */
export function firstGroup(first: Held, later: readonly Held[]): { parts: Held[]; completeAtMs: number } {
  const parts = [first];
  if (first.event.type !== "message" || !awaitsParts(first)) return { parts, completeAtMs: 0 };
  const { album } = first.event;
  let last = first;
  for (const next of later.filter(({ caller }) => caller.person === first.caller.person)) {
    const message = next.event.type === "message" ? next.event : undefined;
    if (album !== undefined && message?.album !== album) continue;
    if (album === undefined && (next.isCommand || message?.attachments.length !== 0)) return { parts, completeAtMs: 0 };
    parts.push(next);
    last = next;
    if (!awaitsParts(next)) return { parts, completeAtMs: 0 };
  }
  return { parts, completeAtMs: last.receivedAtMs + (album === undefined ? PASTE_PAUSE_MS : ALBUM_PAUSE_MS) };
}

export function joinParts(first: Arrival, parts: readonly Arrival[]): Arrival {
  if (first.event.type !== "message") return first;
  const messages = parts.flatMap(({ event }) => (event.type === "message" ? [event] : []));
  // A command counts wherever in an album its caption stands.
  const captions = parts
    .toSorted((a, b) => Number(b.isCommand) - Number(a.isCommand))
    .flatMap(({ event }) => (event.type === "message" && event.text !== "" ? [event.text] : []));
  const event = {
    ...first.event,
    text: (first.event.album === undefined ? captions : [...new Set(captions)]).join("\n"),
    attachments: messages.flatMap((message) => message.attachments),
    quote: messages.find((message) => message.quote)?.quote,
  };
  return { ...first, event, isAddressed: parts.some((part) => part.isAddressed) };
}
