import type { WebSocket } from "ws";

export interface Envelope {
  readonly id: string;
  readonly type: "events_api" | "slash_commands" | "interactive";
  readonly payload: object;
  attempts: number;
  isAcked: boolean;
}

const MAX_ATTEMPTS = 4;

/** Socket Mode. An event with no receipt is sent again, up to three times; a command or a press never is. */
export class Sockets {
  /** How many sockets have ever been opened. */
  attached = 0;
  readonly #open: WebSocket[] = [];
  readonly #pending = new Map<string, { envelope: Envelope; timer?: NodeJS.Timeout }>();
  readonly #retryMs: number;
  readonly #changed: () => void;
  #count = 0;

  constructor(retryMs: number, changed: () => void) {
    this.#retryMs = retryMs;
    this.#changed = changed;
  }

  get isConnected(): boolean {
    return this.#open.length > 0;
  }

  get unacked(): number {
    return this.#pending.size;
  }

  attach(socket: WebSocket): void {
    this.attached++;
    this.#open.push(socket);
    socket.on("error", () => socket.terminate());
    socket.on("close", () => {
      this.#open.splice(this.#open.indexOf(socket), 1);
      this.#changed();
    });
    socket.on("message", (data) => {
      const envelope = this.#pending.get(JSON.parse(String(data)).envelope_id)?.envelope;
      if (!envelope) return;
      envelope.isAcked = true;
      this.#settle(envelope);
    });
    socket.send(JSON.stringify({ type: "hello", num_connections: this.#open.length }));
    for (const { envelope } of [...this.#pending.values()]) this.#deliver(envelope);
    this.#changed();
  }

  add(type: Envelope["type"], payload: object): Envelope {
    const envelope = { id: `envelope-${++this.#count}`, type, payload, attempts: 0, isAcked: false };
    if (type === "events_api" || this.isConnected) this.#deliver(envelope);
    return envelope;
  }

  /** Gives up on every event that has no receipt, as Slack does after about five minutes. */
  forget(): void {
    for (const { envelope } of this.#pending.values()) this.#settle(envelope);
  }

  /** With a reason, asks the bot to reconnect. With none, cuts its connections. */
  disconnect(reason?: "refresh_requested" | "link_disabled"): void {
    for (const socket of this.#open) {
      if (reason) socket.send(JSON.stringify({ type: "disconnect", reason }));
      else socket.terminate();
    }
  }

  #deliver(envelope: Envelope): void {
    const { id, type, payload, attempts } = envelope;
    if (attempts >= (type === "events_api" ? MAX_ATTEMPTS : 1)) {
      this.#settle(envelope);
      return;
    }
    clearTimeout(this.#pending.get(id)?.timer);
    const socket = this.#open.at(-1);
    this.#pending.set(id, {
      envelope,
      timer: socket && setTimeout(() => this.#deliver(envelope), this.#retryMs).unref(),
    });
    if (!socket) return;
    envelope.attempts++;
    socket.send(JSON.stringify({ envelope_id: id, type, payload, retry_attempt: attempts }));
  }

  #settle({ id }: Envelope): void {
    clearTimeout(this.#pending.get(id)?.timer);
    this.#pending.delete(id);
    this.#changed();
  }
}
