import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { type WebSocket, WebSocketServer } from "ws";

export const INTENTS = { guilds: 1, guildMessages: 1 << 9, directMessages: 1 << 12, content: 1 << 15 } as const;

interface Session {
  readonly id: string;
  readonly intents: number;
  /** Every dispatch, for a resume. The sequence number is the index plus one. */
  readonly frames: string[];
  socket?: WebSocket;
}

interface Host {
  readonly token: string;
  readonly grantsContent: boolean;
  /** Dispatches READY and the servers. */
  welcome(sessionId: string): void;
  changed(): void;
}

/** The Gateway. An event reaches only the latest session, so one that comes between two sessions is gone. */
export class Gateway {
  identifies = 0;
  resumes = 0;
  connections = 0;
  readonly #server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  readonly #host: Host;
  #session: Session | undefined;

  constructor(host: Host) {
    this.#host = host;
    this.#server.on("connection", (socket) => this.#greet(socket));
  }

  get url(): string {
    return `ws://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  get isConnected(): boolean {
    return this.#session?.socket !== undefined;
  }

  get hasContent(): boolean {
    return Boolean((this.#session?.intents ?? 0) & INTENTS.content);
  }

  async listening(): Promise<void> {
    if (!this.#server.address()) await once(this.#server, "listening");
  }

  dispatch(type: string, data: unknown, intent = 0): void {
    const session = this.#session;
    if (!session || (session.intents & intent) !== intent) return;
    const frame = JSON.stringify({ op: 0, t: type, s: session.frames.length + 1, d: data });
    session.frames.push(frame);
    session.socket?.send(frame);
  }

  /** Cuts the connection. With a code, it is closed in good order. */
  drop({ canResume = true, code }: { canResume?: boolean; code?: number } = {}): void {
    const session = this.#session;
    if (code) session?.socket?.close(code);
    else session?.socket?.terminate();
    if (session) session.socket = undefined;
    if (!canResume) this.#session = undefined;
  }

  close(): Promise<void> {
    for (const socket of this.#server.clients) socket.terminate();
    return new Promise((resolve) => this.#server.close(() => resolve()));
  }

  #greet(socket: WebSocket): void {
    this.connections++;
    socket.on("error", () => socket.terminate());
    socket.on("close", (code) => {
      if (this.#session?.socket !== socket) return;
      this.#session.socket = undefined;
      if (code === 1000 || code === 1001) this.#session = undefined;
      this.#host.changed();
    });
    socket.on("message", (frame) => {
      const { op, d } = JSON.parse(String(frame));
      if (op === 1) socket.send(JSON.stringify({ op: 11 }));
      else if (op !== 2 && op !== 6) socket.close(4001);
      else if (d.token !== this.#host.token) socket.close(4004);
      else if (op === 2) this.#identify(socket, d.intents);
      else this.#resume(socket, d.session_id, d.seq);
      this.#host.changed();
    });
    socket.send(JSON.stringify({ op: 10, d: { heartbeat_interval: 41_250 } }));
  }

  #identify(socket: WebSocket, intents: number): void {
    this.identifies++;
    if (intents & INTENTS.content && !this.#host.grantsContent) {
      socket.close(4014);
      return;
    }
    this.#session = { id: `session-${this.identifies}`, intents, frames: [], socket };
    this.#host.welcome(this.#session.id);
  }

  #resume(socket: WebSocket, id: string, sequence: number): void {
    const session = this.#session;
    if (session?.id !== id) {
      socket.send(JSON.stringify({ op: 9, d: false }));
      return;
    }
    this.resumes++;
    session.socket = socket;
    for (const frame of session.frames.slice(sequence)) socket.send(frame);
    this.dispatch("RESUMED", {});
  }
}
