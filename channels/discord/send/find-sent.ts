import { type APIMessage, type APIUser, Routes } from "discord.js";
import type { Sought } from "../../../src/contract/channel.ts";
import type { MessageId } from "../../../src/contract/incoming.ts";
import { comparePositions, later } from "../../shared/cursors.ts";
import type { Api } from "../api/api.ts";
import { idAt } from "../api/ids.ts";
import { render } from "./render.ts";

/** Discord remembers a nonce for "a few minutes". Until then, sending again is exact and a search only a guess. */
const NONCE_LIFE_MS = 60_000;
const PAGE_SIZE = 100;
const MAX_PAGES = 5;

/** History shows no nonce, so a message is known by what it says. */
export async function findSent(
  api: Api,
  channel: string,
  sought: Sought,
  signal: AbortSignal,
): Promise<MessageId | undefined> {
  const { content, sinceMs, replyTo } = sought;
  if (!content || Date.now() - sinceMs < NONCE_LIFE_MS) return undefined;
  const text = "body" in content ? render(content.body).trim() : "";
  const bytes = "body" in content ? undefined : content.bytes;
  const bot = await api.call<APIUser>("GET", Routes.user(), {}, signal);
  const isIt = ({ author, content: said, attachments, message_reference: reference }: APIMessage): boolean =>
    author.id === bot.id &&
    said.trim() === text &&
    attachments[0]?.size === bytes &&
    (!reference || reference.message_id === replyTo) &&
    ("body" in content || isNamed(attachments[0]?.filename ?? "", content.name));

  let after = later(idAt(sinceMs), sought.after ?? "");
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const query = { after, limit: String(PAGE_SIZE) };
    const page = await api.call<APIMessage[]>("GET", Routes.channelMessages(channel), { query }, signal);
    const found = page.sort((a, b) => comparePositions(a.id, b.id)).find(isIt);
    if (found || page.length < PAGE_SIZE) return found?.id;
    after = page.at(-1)?.id ?? after;
  }
  return undefined;
}

/** Discord keeps little of a name but its ASCII letters and digits. */
function isNamed(shown: string, given: string): boolean {
  const bare = (name: string): string => name.replace(/[^a-z\d]/gi, "");
  return bare(shown) === bare(given);
}
