import { EventEmitter, once } from "node:events";
import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { type Channel, ChannelError, type Inbox, type Outgoing, type Sending } from "../contract/channel.ts";
import type { Address, Attachment, MessageId } from "../contract/incoming.ts";
import type { LocalFile } from "../contract/run.ts";

export const LIBRARY = "library";

/** Hands the reply that is being sent in a chat to whoever asked there. A file comes with its bytes. */
type Receive = (chat: string, data?: Uint8Array) => Promise<void>;

/** The channel behind `ask`: each conversation is a direct chat with the program. Every reply is one send. */
export class LibraryChannel implements Channel {
  readonly files: Channel["files"] = {
    maxSendBytes: Number.POSITIVE_INFINITY,
    maxDownloadBytes: Number.POSITIVE_INFINITY,
    send: async (to: Address, file: LocalFile, { key }: Sending) => {
      await this.#receive(to.chat, await readFile(file.path).catch(refuse));
      return key;
    },
    download: read,
  };
  readonly #receive: Receive;
  readonly #news = new EventEmitter().setMaxListeners(0);
  #inbox?: Inbox;

  constructor(receive: Receive) {
    this.#receive = receive;
  }

  async run(inbox: Inbox, signal: AbortSignal): Promise<void> {
    this.#inbox = inbox;
    inbox.status("connected");
    this.#news.emit("running");
    if (!signal.aborted) await once(signal, "abort");
    this.#inbox = undefined;
  }

  fits(): boolean {
    return true;
  }

  async send(to: Address, _message: Outgoing, { key }: Sending): Promise<MessageId> {
    await this.#receive(to.chat);
    return key;
  }

  /** On PostgreSQL, a channel runs only while this process holds it. */
  async inbox(signal: AbortSignal): Promise<Inbox> {
    while (!this.#inbox) await once(this.#news, "running", { signal });
    return this.#inbox;
  }
}

function refuse(cause: unknown): never {
  throw new ChannelError(`${(cause as Error).message}.`, { kind: "rejected" }, { cause });
}

async function* read({ ref }: Attachment, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  try {
    yield* createReadStream(ref, { signal });
  } catch (cause) {
    refuse(cause);
  }
}
