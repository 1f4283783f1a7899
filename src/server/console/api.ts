// What the console's routes answer. The page imports these types, so this file imports nothing of the bridge.
import type { Root } from "mdast";

export interface Person {
  /** `channel:id` */
  readonly id: string;
  readonly name?: string;
}

export interface ChannelHealth {
  readonly name: string;
  /** `elsewhere`: this process does not hold it. */
  readonly state: "connected" | "reconnecting" | "elsewhere";
  readonly problem?: string;
  readonly unsentReplies: number;
}

export interface Health {
  readonly channels: readonly ChannelHealth[];
  readonly running: number;
  readonly queued: number;
  readonly tokensToday: number;
  readonly pairing: readonly { readonly code: string; readonly person: Person }[];
}

export const TASK_STATES = ["queued", "running", "done", "asked", "failed", "cancelled"] as const;
export type TaskState = (typeof TASK_STATES)[number];

export interface TaskLine {
  readonly id: number;
  readonly state: TaskState;
  readonly agent: string;
  readonly person: Person;
  readonly receivedAtMs: number;
  readonly tookMs?: number;
}

export interface TaskPage {
  readonly tasks: readonly TaskLine[];
  readonly hasOlder: boolean;
}

export interface TaskDetail extends TaskLine {
  readonly threadId: string;
  readonly events: readonly { readonly atMs: number; readonly text: string }[];
  /** Why a failed task cannot be retried. */
  readonly noRetry?: string;
}

export interface ScheduleLine {
  readonly id: number;
  readonly state: "active" | "paused" | "ended";
  readonly person: Person;
  readonly when: string;
  readonly zone: string;
  readonly runs: number;
  readonly nextAtMs?: number;
  readonly lastTask?: { readonly id: number; readonly state: TaskState };
}

export interface Tokens {
  readonly input: number;
  readonly output: number;
}

export interface Usage {
  readonly zone: string;
  /** Every day of the period, oldest first. */
  readonly days: readonly (Tokens & { readonly day: string })[];
  /** These two have the largest first. */
  readonly people: readonly (Tokens & { readonly person: Person })[];
  readonly models: readonly (Tokens & { readonly model: string })[];
}

export interface ChatLine {
  readonly id: string;
  readonly createdAtMs: number;
}

export interface ChatFile {
  readonly name: string;
  readonly mediaType: string;
  readonly bytes: number;
  /** From the server's root. */
  readonly url: string;
}

export interface ChatMessage {
  readonly id: string;
  /** The operator's plain text, or the bridge's parsed Markdown. */
  readonly body: string | Root;
  readonly files: readonly ChatFile[];
  readonly choices: readonly { readonly id: string; readonly label: string }[];
}

export const MESSAGES_SHOWN = 200;

/** One line of a chat's stream. */
export interface ChatUpdate {
  /** If any changed: the latest messages, with only the id of each that is as it was last sent. */
  readonly messages?: readonly (ChatMessage | string)[];
  readonly isBusy: boolean;
  readonly draft?: Root;
  readonly progress?: string;
}
