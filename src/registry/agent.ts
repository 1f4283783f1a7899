import type { z } from "zod";
import type { DeerflowSettings } from "./kinds/deerflow.ts";

interface AnyAgent {
  /** The name of its folder. */
  readonly name: string;
  readonly description: string;
  readonly builtIn: boolean;
  /** In lower case, without the slash. */
  readonly chatCommand?: string;
  readonly aliases: readonly string[];
  /** Media types, such as `application/pdf` or `image/*`. */
  readonly accepts: readonly string[];
  /** Checks the caller's further input fields. */
  readonly input?: z.ZodType;
  /** The same as JSON Schema, for a model. */
  readonly inputSchema?: Readonly<Record<string, unknown>>;
  readonly allowedUsers: readonly string[];
  /** With `ask`, the sender confirms before a model may call it. */
  readonly approval: "allow" | "ask";
}

export interface ProcessAgent extends AnyAgent {
  readonly kind: "process";
  /** Absolute, with no link in it. */
  readonly dir: string;
  readonly command: readonly [string, ...string[]];
  /** What is left out comes from the config. */
  readonly limits: { readonly timeoutSeconds?: number; readonly memoryMb?: number };
  /** The hosts that it may reach. */
  readonly network: readonly string[];
  /** How many processes are started ahead of their task. */
  readonly warm: number;
}

/** A list that is left out allows everything. */
export interface LlmAgent extends AnyAgent {
  readonly kind: "llm";
  /** Its SOUL.md. */
  readonly soul?: string;
  readonly model?: string;
  readonly tools?: readonly string[];
  readonly skills?: readonly string[];
  readonly subagents?: readonly string[];
}

export type DeerflowAgent = AnyAgent & DeerflowSettings;

export type Agent = ProcessAgent | LlmAgent | DeerflowAgent;
