import { createRequire } from "node:module";
import type { App, ReceiverEvent, SocketModeReceiver } from "@slack/bolt";
import { type Client, SILENT } from "../api/client.ts";
import { unreachable } from "../api/failures.ts";

// Bolt's index would also load Express and the HTTP receivers.
const Receiver: typeof SocketModeReceiver = createRequire(import.meta.url)(
  "@slack/bolt/dist/receivers/SocketModeReceiver.js",
).default;

interface Listener {
  connected(): void;
  /** Nothing is acknowledged but by its own call of `ack`. */
  processEvent(event: ReceiverEvent): Promise<void>;
}

/**
 * Holds one Socket Mode connection until it closes or `signal` ends. Bolt's App is left out, since it acknowledges an
 * event before any listener runs. So is its reconnecting, which meets a revoked token with an unhandled rejection.
 */
export async function holdSocket(client: Client, listener: Listener, signal: AbortSignal): Promise<void> {
  const { receiver, closed } = await client.attempt("apps.connections.open", signal, async (attempt) => {
    const receiver = new Receiver({
      appToken: client.settings.app_token,
      autoReconnectEnabled: false,
      logger: SILENT,
      installerOptions: { clientOptions: client.sdkOptions(attempt) },
    });
    receiver.init({ processEvent: listener.processEvent } as App);
    receiver.client.once("connected", listener.connected);
    const closed = new Promise((resolve) => receiver.client.once("disconnected", resolve));
    attempt.addEventListener("abort", () => void receiver.stop());
    await receiver.start().catch((error: unknown) => {
      throw error ?? unreachable("the socket closed before its greeting", { kind: "retry" });
    });
    return { receiver, closed };
  });
  const stop = (): void => void receiver.stop();
  signal.addEventListener("abort", stop);
  if (signal.aborted) stop();
  await closed;
  signal.removeEventListener("abort", stop);
}
