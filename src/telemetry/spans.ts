// Spans, for code that must not load OpenTelemetry. Outside a traced task these do nothing.
import { AsyncLocalStorage } from "node:async_hooks";

/** Names, ids and counts: never what a person, a model or a tool wrote. `error.type` marks the span as failed. */
export type Attributes = Readonly<Record<string, string | number | undefined>>;

export interface Span {
  child(name: string): Span;
  set(attributes: Attributes): void;
  end(): void;
}

export interface Traces {
  /** Starts a trace, with an id of the caller's choice if one is given. */
  root(name: string, traceId?: string): Span;
  /** Sends what is left. Never rejects. */
  close(): Promise<void>;
}

const current = new AsyncLocalStorage<Span>();

/** Makes `span` the parent of all that `work` does, and ends it. */
export async function within<T>(span: Span, attributes: Attributes, work: () => Promise<T>): Promise<T> {
  span.set(attributes);
  try {
    return await current.run(span, work);
  } catch (error) {
    span.set({ "error.type": error instanceof Error ? error.name : "cancelled" });
    throw error;
  } finally {
    span.end();
  }
}

export function inSpan<T>(name: string, attributes: Attributes, work: () => Promise<T>): Promise<T> {
  const parent = current.getStore();
  return parent ? within(parent.child(name), attributes, work) : work();
}

export function addToSpan(attributes: Attributes): void {
  current.getStore()?.set(attributes);
}

/** The trace of a message whose id is a UUID has the same digits, so that whoever sent it can find it. */
export function traceIdOf(messageId = ""): string | undefined {
  return /^[\da-f]{32}$/.exec(messageId.replaceAll("-", ""))?.[0];
}
