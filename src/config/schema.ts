// Every key of config.yaml, with its default. A new key is one line here.
import { homedir } from "node:os";
import { resolve } from "node:path";
import { z } from "zod";
import type { Platform } from "../contract/platform.ts";

const DAY_SECONDS = 24 * 60 * 60;

/** A variable can only hold text, so text that spells a number or a truth value counts as one. */
export const flag = z.union([z.boolean(), z.stringbool()], "Expected true or false.");

function whole(least: number, most = 1_000_000_000): z.ZodType<number> {
  const problem = `Expected a whole number from ${least} to ${most}.`;
  const fromText = (value: unknown): unknown => (typeof value === "string" && /^\d+$/.test(value) ? +value : value);
  return z.preprocess(fromText, z.int(problem).min(least, problem).max(most, problem));
}

/** A list, or one item in its place. Text is first cut at `separator`, if one is given. */
function listOf<T>(item: z.ZodType<T>, separator?: RegExp): z.ZodType<T[]> {
  return z.preprocess((value) => {
    if (typeof value === "string" && separator) return value.split(separator).filter(Boolean);
    return typeof value === "object" ? value : [value];
  }, z.array(item));
}

const SEPARATOR = /[\s,;，]+/;
const name = z.string().trim().min(1, "Expected a name.");
const id = z
  .union([z.string(), z.int().transform(String)], "Expected an id, such as 123456789.")
  .refine((text) => /^(?!@)[^\s,;，]+$/.test(text), "Expected one id, not a name. See /whoami.");
const exactId = id.refine((text) => !text.includes("*"), 'Only allowed_users takes "*". List the ids.');
const command = name.transform((text) => text.replace(/^\//, "").toLowerCase());

const channelKeys = z.strictObject({
  enabled: flag.default(true),
  owners: listOf(exactId, SEPARATOR).default([]),
  allowed_users: listOf(id, SEPARATOR).default([]),
  allowed_chats: listOf(exactId, SEPARATOR).default([]),
  owner_commands: listOf(command, SEPARATOR).default([]),
  session: z
    .strictObject({
      assistant_id: name.optional(),
      group_scope: z.enum(["shared", "per_user"]).default("shared"),
      idle_reset_minutes: whole(0).default(0),
      users: z.record(z.string(), z.strictObject({ assistant_id: name.optional() })).default({}),
    })
    .prefault({}),
});

const plainKeys = z.strictObject({
  default_agent: name.default("lead_agent"),
  sandbox: z
    .strictObject({
      isolation: z.enum(["auto", "bubblewrap", "landlock", "node", "none"]).default("auto"),
      timeout_seconds: whole(1, DAY_SECONDS).default(30),
      memory_mb: whole(1).default(512),
    })
    .prefault({}),
  scheduler: z.strictObject({ max_concurrent_runs: whole(1).default(64) }).prefault({}),
  limits: z
    .strictObject({
      file_mb: whole(1).default(50),
      files_per_task: whole(1).default(20),
      queued_per_thread: whole(1).default(50),
      thread_disk_mb: whole(1).default(1024),
      messages_per_minute: whole(1).default(120),
    })
    .prefault({}),
});

/** The keys that every channel has, and its platform's own. */
export type ChannelConfig = z.output<typeof channelKeys> & Record<string, unknown>;

interface FileConfig extends z.output<typeof plainKeys> {
  state_dir: string;
  agent_dirs: string[];
  /** Only those that are enabled. */
  channels: Record<string, ChannelConfig>;
}

/** The file's keys with defaults filled in, paths absolute and ids as strings. */
export interface Config extends FileConfig {
  /** The values that must reach no log, chat or sandbox. */
  secrets: string[];
  /** What no sandbox may see: the config file, .env and the state folder, whether or not they exist yet. */
  private_paths: string[];
}

/** Relative paths start at `folder`. */
export function configSchema(folder: string, platforms: readonly Platform[]): z.ZodType<FileConfig> {
  const path = z
    .string()
    .min(1, "Expected a path.")
    .refine((text) => !/\$[{A-Z_]/.test(text), "A variable must be the whole value, not a part of it.")
    .transform((text) => resolve(folder, text.replace(/^~(?=$|[/\\])/, homedir)));
  const channels = platforms.map(({ name, settings }) => [
    name,
    settings
      .safeExtend(channelKeys.shape)
      .strict()
      .transform((block) => withBareIds(block as ChannelConfig, name))
      .optional(),
  ]);
  return plainKeys.extend({
    state_dir: path.prefault("./state"),
    agent_dirs: listOf(path).prefault(["./my-agents"]),
    channels: z.strictObject(Object.fromEntries(channels)) as z.ZodType<FileConfig["channels"]>,
  });
}

/** A person is written `telegram:123` everywhere else, so that form means `123` here. */
function withBareIds(block: ChannelConfig, channel: string): ChannelConfig {
  const bare = (id: string): string => (id.startsWith(`${channel}:`) ? id.slice(channel.length + 1) : id);
  const users = Object.entries(block.session.users).map(([id, settings]) => [bare(id), settings]);
  return {
    ...block,
    owners: block.owners.map(bare),
    allowed_users: block.allowed_users.map(bare),
    allowed_chats: block.allowed_chats.map(bare),
    session: { ...block.session, users: Object.fromEntries(users) },
  };
}
