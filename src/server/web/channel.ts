import { once } from "node:events";
import { constants, createReadStream } from "node:fs";
import { copyFile, mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type Channel, ChannelError } from "../../contract/channel.ts";
import type { Address, MessageId } from "../../contract/incoming.ts";
import type { LocalFile } from "../../contract/run.ts";
import { flush, threadPath } from "../../store/folders.ts";
import { filesById, localFile } from "../../store/records/files.ts";
import { nextReply } from "../../store/records/replies.ts";
import { findTask } from "../../store/records/tasks.ts";
import type { Store, Tx } from "../../store/store.ts";
import { addMessage, artifactUrl, dropChoices } from "./messages.ts";
import { conversationOf, currentThreadId } from "./threads.ts";

/**
 * Delivers a reply by storing it, so that nobody need be listening. Everything fits one message, and replies leave in
 * order: so what is being sent is the conversation's next reply, which still has the Markdown that clients want.
 */
export function webChannel(store: Store, onStored: (conversationId: number) => void): Channel {
  async function outgoing(tx: Tx, to: Address) {
    const { id: conversationId } = await conversationOf(tx.db, to.chat);
    const reply = await nextReply(tx.db, conversationId);
    if (!reply) throw new ChannelError("The thread was erased.", { kind: "rejected" });
    const { key: id, taskId, content } = reply;
    const task = taskId === undefined ? undefined : await findTask(tx.db, taskId);
    const threadId = task?.threadId ?? (await currentThreadId(tx, to.chat));
    return { id, conversationId, threadId, taskId, content };
  }

  async function keep(to: Address): Promise<MessageId> {
    const { id, conversationId } = await store.transact(async (tx) => {
      const { content, ...place } = await outgoing(tx, to);
      if ("file" in content) {
        const { name, mediaType, bytes } = content.file;
        const url = `${artifactUrl(to.chat, "outputs", name)}?message=${place.id}`;
        await addMessage(tx, place, { role: "ai", text: "", files: [{ name, mediaType, bytes, url }] });
      } else {
        for (const replaced of content.replaces ?? []) await dropChoices(tx, replaced);
        const { markdown: text, choices, via } = content;
        await addMessage(tx, place, { role: "ai", text, choices, replyTo: via?.handle });
      }
      return place;
    });
    onStored(conversationId);
    return id;
  }

  /** A later run may overwrite the file in `outputs`, so the message has a copy of its own. */
  async function keepFile(to: Address, file: LocalFile): Promise<MessageId> {
    const { id, threadId } = await store.transact((tx) => outgoing(tx, to));
    const copy = join(store.dir, threadPath(threadId, "sent", id));
    await mkdir(dirname(copy), { recursive: true });
    await copyFile(file.path, copy, constants.COPYFILE_FICLONE);
    await Promise.all([flush(copy), flush(dirname(copy))]);
    return keep(to);
  }

  return {
    async run(inbox, signal) {
      inbox.status("connected");
      if (!signal.aborted) await once(signal, "abort");
    },
    fits: () => true,
    send: keep,
    files: {
      maxSendBytes: Number.POSITIVE_INFINITY,
      maxDownloadBytes: Number.POSITIVE_INFINITY,
      send: keepFile,
      async *download({ ref }, signal) {
        const [file] = await filesById(store.db, [Number(ref)]);
        if (!file) throw new ChannelError("The file was erased.", { kind: "rejected" });
        yield* createReadStream(localFile(store.dir, file).path, { signal });
      },
    },
  };
}
