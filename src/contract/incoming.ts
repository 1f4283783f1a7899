/** Opaque to the core, and unique within its chat. */
export type MessageId = string;

/** Where people talk. Stored as it is, so that replies survive a restart. */
export interface Address {
  readonly chat: string;
  readonly topic?: string;
}

export interface Sender {
  readonly id: string;
  readonly name: string;
  readonly isBot: boolean;
}

/** A file that is still on the platform. Nothing is downloaded before its sender is admitted. */
export interface Attachment {
  /** What the channel needs to fetch the file later. It is stored, so it holds no secret and does not expire. */
  readonly ref: string;
  /** As the sender wrote it; the core makes it safe. */
  readonly name: string;
  readonly mediaType?: string;
  readonly bytes?: number;
}

/** An earlier message that comes with a request as context. It is never a command or an answer. */
export interface Quote {
  readonly id: MessageId;
  readonly author: string;
  /** This bot wrote it. */
  readonly isOwn: boolean;
  readonly text: string;
  readonly attachments: readonly Attachment[];
}

interface FromPerson {
  /** The same on every redelivery, and unique within the channel. */
  readonly key: string;
  readonly address: Address;
  readonly sender: Sender;
  readonly isDirect: boolean;
}

export interface IncomingMessage extends FromPerson {
  readonly type: "message";
  readonly id: MessageId;
  /** Plain text or caption, without the words that address this bot: `@bot /new` and `/new@bot` are both `/new`. */
  readonly text: string;
  /** It mentions this bot, replies to it, or names it in a command. */
  readonly mentionsBot: boolean;
  readonly attachments: readonly Attachment[];
  readonly quote?: Quote;
  /** Shared by the messages of one album. */
  readonly album?: string;
  /** The text is so near the platform's length limit that the sender's next message may be the rest of it. */
  readonly mayContinue?: boolean;
}

/** A button was pressed. */
export interface IncomingChoice extends FromPerson {
  readonly type: "choice";
  readonly on: MessageId;
  readonly choiceId: string;
}

/** The platform gave a chat a new id. */
export interface IncomingMove {
  readonly type: "move";
  readonly key: string;
  readonly fromChat: string;
  readonly toChat: string;
}

export type Incoming = IncomingMessage | IncomingChoice | IncomingMove;
