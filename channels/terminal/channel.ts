import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import type { Root } from "mdast";
import { type Channel, ChannelError, type Choice, type Inbox, type Outgoing } from "../../src/contract/channel.ts";
import type { Address, Attachment, MessageId } from "../../src/contract/incoming.ts";
import type { LocalFile } from "../../src/contract/run.ts";
import { saveCopy } from "./save.ts";

export const TERMINAL_USER = "local";

/** Where a terminal conversation is shown. */
export interface Screen {
  /** Somebody can type while a task runs. */
  readonly isInteractive?: boolean;
  message(body: Root, choices: readonly Choice[]): void;
  /** Shows work in progress, in place of what it showed before. Undefined clears it. */
  draft?(body: Root | undefined): void;
  saved(path: string): void;
}

export interface TerminalOptions {
  readonly chat: string;
  readonly userName: string;
  /** Where the files of replies are saved. */
  readonly outDir: string;
  readonly screen: Screen;
}

/** One direct chat with whoever runs the program. */
export class TerminalChannel implements Channel {
  readonly edits: Channel["edits"];
  readonly files: Channel["files"] = {
    maxSendBytes: Number.POSITIVE_INFINITY,
    maxDownloadBytes: Number.POSITIVE_INFINITY,
    send: (_to, file) => this.#save(file),
    download: read,
  };
  readonly #options: TerminalOptions;
  #inbox?: Inbox;
  #offered?: { readonly on: MessageId; readonly choices: readonly Choice[] };

  constructor(options: TerminalOptions) {
    this.#options = options;
    this.edits = {
      intervalMs: () => 50,
      edit: async (_to, id, message) => this.#show(id, message),
      remove: async () => options.screen.draft?.(undefined),
    };
  }

  async run(inbox: Inbox, signal: AbortSignal): Promise<void> {
    this.#inbox = inbox;
    inbox.status("connected");
    if (!signal.aborted) await once(signal, "abort");
  }

  fits(): boolean {
    return true;
  }

  async send(_to: Address, message: Outgoing): Promise<MessageId> {
    const id = randomUUID();
    this.#show(id, message);
    return id;
  }

  /** Resolves once it is stored. The number or label of a button that was just offered presses it. */
  async say(text: string, paths: readonly string[] = []): Promise<void> {
    if (!this.#inbox) throw new Error("The terminal channel is not running.");
    const id = randomUUID();
    const sender = { id: TERMINAL_USER, name: this.#options.userName, isBot: false };
    const from = { key: id, address: { chat: this.#options.chat }, sender, isDirect: true };
    const offered = this.#offered;
    this.#offered = undefined;
    const typed = text.trim().toLowerCase();
    const pressed = offered?.choices.find(({ label }, index) => [`${index + 1}`, label.toLowerCase()].includes(typed));
    const attachments = await Promise.all(
      paths.map(async (path) => ({ ref: path, name: basename(path), bytes: (await stat(path)).size })),
    );
    await this.#inbox.accept([
      offered && pressed && paths.length === 0
        ? { ...from, type: "choice", on: offered.on, choiceId: pressed.id }
        : { ...from, type: "message", id, text, mentionsBot: false, attachments },
    ]);
  }

  #show(id: MessageId, { body, choices = [], isDraft }: Outgoing): void {
    const { screen } = this.#options;
    screen.draft?.(isDraft ? body : undefined);
    if (isDraft) return;
    if (choices.length > 0) this.#offered = { on: id, choices };
    screen.message(body, choices);
  }

  async #save(file: LocalFile): Promise<MessageId> {
    this.#options.screen.saved(await saveCopy(file, this.#options.outDir).catch(refuse));
    return randomUUID();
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
