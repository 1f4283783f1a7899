import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Channel, ChannelError, type Outgoing, type Sending } from "../contract/channel.ts";
import type { Address, MessageId } from "../contract/incoming.ts";
import type { LocalFile } from "../contract/run.ts";
import { say } from "../messages/en.ts";
import { scratchFolder } from "../store/folders.ts";
import type { ReplyContent, TextContent } from "../store/records/replies.ts";
import { everyPiece, piecesOf } from "./pieces.ts";

/** One call to the platform. It resolves with the id of the message that it made or changed, if any. */
export type Send = (to: Address, sending: Sending) => Promise<MessageId | undefined>;

/** The calls that deliver a reply, in order. Always the same for the same reply, so that delivery can resume midway. */
export function sendsOf(content: ReplyContent, channel: Channel, stateDir: string): Send[] {
  if ("file" in content) return [fileSend(channel, { ...content.file, path: join(stateDir, content.file.path) })];
  const { pieces, overflows } = piecesOf(content.markdown, channel);
  // A file would be public, and has no buttons.
  const asFile = overflows && channel.files && !content.choices && !content.via?.isPrivate;
  const bodies = asFile ? pieces.slice(0, 1) : overflows ? [...everyPiece(content.markdown, channel)] : pieces;
  const replaces = content.replaces ?? [];
  const sends = [
    ...bodies.map((body, index) => {
      const choices = index === bodies.length - 1 ? content.choices : undefined;
      return textSend(channel, { body, choices }, replaces[index], index === 0 ? content.replyTo : undefined);
    }),
    ...replaces.slice(bodies.length).map((id) => removal(channel, id)),
    ...(asFile ? [wholeAnswerSend(channel, content, stateDir)] : []),
  ];
  return sends.map((send) => (to, sending) => send({ ...to, via: content.via }, sending));
}

export function isRejection(error: unknown): error is ChannelError {
  return error instanceof ChannelError && error.failure.kind === "rejected";
}

function textSend(channel: Channel, message: Outgoing, replaces?: MessageId, replyTo?: MessageId): Send {
  return async (to, sending) => {
    if (replaces !== undefined && channel.edits) {
      try {
        await channel.edits.edit(to, replaces, message, sending.signal);
        return replaces;
      } catch (error) {
        // Someone deleted the draft, so the answer needs a message of its own.
        if (!isRejection(error)) throw error;
      }
    }
    return channel.send(to, message, { ...sending, replyTo });
  };
}

function removal(channel: Channel, id: MessageId): Send {
  return async (to, { signal }) => {
    try {
      await channel.edits?.remove(to, id, signal);
    } catch (error) {
      if (!isRejection(error)) throw error;
    }
    return undefined;
  };
}

function fileSend({ files }: Channel, file: LocalFile): Send {
  return async (to, sending) => {
    const refuse = (reason: string): ChannelError => new ChannelError(reason, { kind: "rejected" });
    if (!files) throw refuse(say.sending.noFiles);
    if (file.bytes > files.maxSendBytes) throw refuse(say.sending.tooBig(file.bytes, files.maxSendBytes));
    if (!existsSync(file.path)) throw refuse(say.sending.gone);
    return files.send(to, file, sending);
  };
}

function wholeAnswerSend(channel: Channel, { markdown }: TextContent, stateDir: string): Send {
  return async (to, sending) => {
    const folder = await scratchFolder(stateDir);
    try {
      const name = say.sending.wholeAnswerName;
      const file = { path: join(folder, name), name, mediaType: "text/markdown", bytes: Buffer.byteLength(markdown) };
      await writeFile(file.path, markdown);
      return await fileSend(channel, file)(to, sending);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  };
}
