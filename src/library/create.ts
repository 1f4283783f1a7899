import { EventEmitter, on } from "node:events";
import type { Choice } from "../contract/channel.ts";
import { type Embedded, embed } from "./embed.ts";
import type { AskOptions, Bridge, BridgeOptions, StreamEvent } from "./types.ts";

/** Makes a bridge that runs inside this program. It does nothing until `start`, and can start again after `stop`. */
export function createBridge(options: BridgeOptions = {}): Bridge {
  let starting: Promise<Embedded> | undefined;
  let stopping: Promise<void> = Promise.resolve();

  const started = (): Promise<Embedded> =>
    starting ?? Promise.reject(new Error("The bridge is not running. Call start() first."));
  const ask: Embedded["ask"] = async (...request) => (await started()).ask(...request);

  return {
    async start() {
      starting ??= stopping.then(() => embed(options));
      const attempt = starting;
      await attempt.catch((error: unknown) => {
        if (starting === attempt) starting = undefined;
        throw error;
      });
    },
    stop() {
      // A start that fails has closed what it opened.
      const stopped = starting?.then((embedded) => embedded.stop(), ignore) ?? stopping;
      starting = undefined;
      stopping = stopped.catch(ignore);
      return stopped;
    },
    ask: (request, how = {}) => ask(request, how, ignore),
    stream: (request, how = {}) => stream(ask, request, how),
  };
}

async function* stream(ask: Embedded["ask"], request: string | Choice, how: AskOptions): AsyncGenerator<StreamEvent> {
  const left = new AbortController();
  const signal = AbortSignal.any(how.signal ? [left.signal, how.signal] : [left.signal]);
  const emitter = new EventEmitter();
  const events = on(emitter, "event", { close: ["close"] });
  const answer = ask(request, { ...how, signal }, (event) => emitter.emit("event", event));
  const ended = answer.catch(ignore).then(() => emitter.emit("close"));
  try {
    for await (const [event] of events) yield event;
    yield { type: "answer", answer: await answer };
  } finally {
    left.abort();
    await ended;
  }
}

function ignore(): void {}
