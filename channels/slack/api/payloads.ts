// The fields that the channel reads. The SDK types one message differently in each event and method.

export interface SlackFile {
  readonly id: string;
  /** Missing from the stub that stands for a file from another organisation. */
  readonly name?: string;
  readonly mimetype?: string;
  readonly size?: number;
  readonly mode?: string;
  readonly url_private?: string;
  readonly url_private_download?: string;
}

export interface SlackMessage {
  readonly ts: string;
  readonly thread_ts?: string;
  readonly latest_reply?: string;
  readonly subtype?: string;
  readonly user?: string;
  readonly bot_id?: string;
  readonly username?: string;
  readonly text?: string;
  readonly files?: readonly SlackFile[];
  /** Link previews, and messages that were shared into this one. */
  readonly attachments?: readonly {
    readonly is_share?: boolean;
    readonly ts?: string;
    readonly author_id?: string;
    readonly author_name?: string;
    readonly text?: string;
    readonly files?: readonly SlackFile[];
  }[];
  readonly edited?: object;
  readonly metadata?: { readonly event_payload?: { readonly key?: unknown } };
}

export interface MessageEvent extends SlackMessage {
  readonly type: string;
  readonly channel: string;
}

export interface Page {
  readonly messages?: readonly SlackMessage[];
  readonly response_metadata?: { readonly next_cursor?: string };
}

export interface SlashCommand {
  readonly command: string;
  readonly text?: string;
  readonly user_id: string;
  readonly channel_id: string;
  readonly trigger_id: string;
  readonly response_url?: string;
}

export interface Press {
  readonly type: "block_actions";
  readonly trigger_id: string;
  readonly user: { readonly id: string };
  readonly container: {
    readonly channel_id: string;
    readonly message_ts: string;
    readonly thread_ts?: string;
    readonly is_ephemeral?: boolean;
  };
  readonly actions: readonly { readonly action_id: string; readonly value?: string }[];
  readonly response_url?: string;
}

/** A message's `ts` is its id and its time: seconds, with six decimals. */
export function isTs(id: string): boolean {
  return /^\d+\.\d+$/.test(id);
}

export function tsAt(ms: number): string {
  return (ms / 1000).toFixed(6);
}

export function isDirectChat(chat: string): boolean {
  return chat.startsWith("D");
}
