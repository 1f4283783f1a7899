/** Something that a model can call. */
export interface Tool {
  /** Letters, digits, `_` and `-`; at most 64. */
  readonly name: string;
  readonly description: string;
  /** The JSON Schema of an object. */
  readonly inputSchema: Readonly<Record<string, unknown>>;
  /** The sender confirms each call before it runs. */
  readonly needsApproval?: boolean;
  /** `input` is what the model wrote: check it. The model is told the message of a ToolError, and of no other error. */
  run(input: Readonly<Record<string, unknown>>, call: ToolCall): Promise<ToolResult>;
}

export interface ToolCall {
  readonly signal: AbortSignal;
  /** The person's answer to the question that this call asked before, with the `state` that it gave. */
  readonly answer?: { readonly text: string; readonly state: unknown };
}

/** Text of any length: the harness moves what is too long for the model into a file. */
export type ToolResult = string | { readonly text: string; readonly images: readonly Image[] } | { readonly ask: Ask };

export interface Image {
  readonly bytes: Uint8Array;
  readonly mediaType: string;
}

/** Ends the run with a question for the person. */
export interface Ask {
  /** Markdown. */
  readonly question: string;
  readonly options?: readonly string[];
  readonly secret?: boolean;
  /** With it, the same call runs again with the answer. Without it, the answer is the person's next message. */
  readonly state?: unknown;
}

/** A failure that the model can act on. Its message holds no secret, and no path outside the thread's folders. */
export class ToolError extends Error {
  override readonly name = "ToolError";
}
