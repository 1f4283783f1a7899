import type { Tx } from "../store.ts";
import type { Db } from "../tables.ts";
import { directConversation } from "./conversations.ts";
import { listPeople } from "./people.ts";
import { addReply } from "./replies.ts";

/** A channel's owners, as `channel:id`: those of the config and those who sent the code, less the revoked. */
export async function ownersOf(db: Db, channel: string, configured: readonly string[]): Promise<string[]> {
  const owners = new Set(configured.map((id) => `${channel}:${id}`));
  for (const { person, standing } of await listPeople(db)) {
    if (standing === "revoked") owners.delete(person);
    if (standing === "owner" && person.startsWith(`${channel}:`)) owners.add(person);
  }
  return [...owners];
}

/** Writes to every owner on every channel, in their direct chats. */
export async function notifyOwners(
  tx: Tx,
  channels: Readonly<Record<string, { readonly owners: readonly string[] }>>,
  markdown: string,
): Promise<void> {
  for (const [channel, { owners }] of Object.entries(channels)) {
    for (const owner of await ownersOf(tx.db, channel, owners)) {
      await addReply(tx, { conversationId: (await directConversation(tx, owner)).id }, { markdown });
    }
  }
}
