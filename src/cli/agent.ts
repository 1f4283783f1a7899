import { randomUUID } from "node:crypto";
import { rm, stat } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { printable } from "../../channels/terminal/render.ts";
import { saveCopy } from "../../channels/terminal/save.ts";
import { openRegistry, openRunner } from "../bridge.ts";
import { ConfigError } from "../config/error.ts";
import { nearest } from "../config/nearest.ts";
import type { LocalFile } from "../contract/run.ts";
import { textAfterCallWord } from "../registry/calls.ts";
import { scratchFolder } from "../store/folders.ts";
import { mediaTypeOf } from "../store/media-type.ts";
import { type GlobalOptions, inputFiles, openContext, print, untilInterrupted } from "./context.ts";
import { TERMINAL_PERSON, userName } from "./terminal.ts";

interface RunOptions extends GlobalOptions {
  readonly file?: string[];
  readonly out: string;
  readonly input?: string;
}

export async function listAgents(options: GlobalOptions): Promise<number> {
  const { config, log } = await openContext(options);
  const agents = openRegistry(config, log).agents();
  const rows = agents.map(({ name, chatCommand, description }) => [
    name,
    chatCommand ? `/${chatCommand}` : "",
    description,
  ]);
  const widths = [0, 1].map((column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  for (const row of rows) print(printable(row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")));
  return 0;
}

export async function runOneAgent(name: string, text: string, options: RunOptions): Promise<number> {
  const fields = parseInput(options.input);
  const files = await Promise.all(inputFiles(options.file).map(describe));
  const { config, log } = await openContext(options);
  const registry = openRegistry(config, log);
  const agent = registry.agent(name);
  if (!agent) {
    const near = nearest(
      name,
      registry.agents().map((known) => known.name),
    );
    throw new ConfigError(
      `There is no agent ${name}. ${near ? `Did you mean ${near}?` : "See: deerbridge agent list"}`,
    );
  }

  if (agent.kind === "llm")
    throw new ConfigError(`${name} works in a thread. Use: deerbridge chat, then /agent use ${name}`);

  const runner = await openRunner({ ...config, models: [] }, registry, log, true);
  const resultDir = await scratchFolder(config.state_dir);
  const note = (line: string): void => void process.stderr.write(`${printable(line)}\n`);
  try {
    const sender = { id: TERMINAL_PERSON, name: userName() };
    const request = {
      runId: randomUUID(),
      text: textAfterCallWord(agent, text) ?? text,
      fields,
      files,
      sender,
      isOwner: true,
      resultDir,
    };
    const outcome = await runner.runAgent(agent, request, {
      signal: untilInterrupted(),
      emit: (event) => event.type === "progress" && note(event.text),
    });
    for (const file of outcome.files) note(`Saved ${await saveCopy(file, resolve(options.out))}`);
    for (const skipped of outcome.skipped) note(`Not saved, being a link, a special file or past a limit: ${skipped}`);
    if (outcome.result.status === "failed" && outcome.diagnostics !== "") note(outcome.diagnostics.trimEnd());
    print(JSON.stringify(outcome.result, undefined, 2));
    return outcome.result.status === "success" ? 0 : 1;
  } finally {
    await runner.close();
    await rm(resultDir, { recursive: true, force: true });
  }
}

async function describe(path: string): Promise<LocalFile> {
  const name = basename(path);
  return { path, name, mediaType: await mediaTypeOf(path, name), bytes: (await stat(path)).size };
}

/** The message repeats nothing of the input, which may hold a password. */
function parseInput(json = "{}"): Record<string, unknown> {
  try {
    const fields = JSON.parse(json);
    if (fields?.constructor === Object) return fields;
  } catch {}
  throw new ConfigError(`--input must be a JSON object, such as '{"keywords": ["alpha"]}'.`);
}
