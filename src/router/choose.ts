// Which agent and model take a task. Pure decisions.
import type { ChannelConfig, Config } from "../config/schema.ts";
import type { LocalFile } from "../contract/run.ts";
import type { Agent } from "../registry/agent.ts";
import { accepts, textAfterCallWord } from "../registry/calls.ts";
import type { Thread } from "./threads.ts";
import type { Turn } from "./turn.ts";

export type Source = "thread" | "agent" | "person" | "channel" | "default";

/** The agent that a thread's plain messages go to, and where that choice comes from. */
export function agentOfThread(turn: Turn, thread?: Thread): { name: string; source: Source } {
  const { config, settings } = turn;
  const { assistant_id } = settings.session;
  const personal = personalDefaults(turn)?.assistant_id;
  if (thread?.agent) return { name: thread.agent, source: "thread" };
  if (personal) return { name: personal, source: "person" };
  if (assistant_id) return { name: assistant_id, source: "channel" };
  return { name: config.default_agent, source: "default" };
}

/** The model that answers in a thread, and where that choice comes from. Undefined if none is configured. */
export function modelOfThread(
  turn: Turn,
  thread?: Thread,
  agentName = agentOfThread(turn, thread).name,
): (ModelInUse & { source: Source }) | undefined {
  const { config, settings, registry } = turn;
  const agent = registry.agent(agentName);
  const choices: [Source, string | null | undefined][] = [
    ["thread", thread?.model],
    ["agent", agent?.kind === "llm" ? agent.model : undefined],
    ["person", personalDefaults(turn)?.model],
    ["channel", settings.session.model],
    ["default", config.models[0]?.name],
  ];
  for (const [source, name] of choices) {
    const model = config.models.find((known) => known.name === name);
    if (model) return { ...describeModel(model), source };
  }
  return undefined;
}

interface ModelInUse {
  readonly name: string;
  readonly model: string;
  /** Where people's messages go. */
  readonly host: string;
}

export function describeModel({ name, model, base_url, provider }: Config["models"][number]): ModelInUse {
  return { name, model, host: base_url ? new URL(base_url).host : provider };
}

function personalDefaults({
  settings: { session },
  caller,
}: Turn): ChannelConfig["session"]["users"][string] | undefined {
  return Object.hasOwn(session.users, caller.id) ? session.users[caller.id] : undefined;
}

/** The agent that a plain message names with its first word, or else the first that accepts one of its files. */
export function agentForMessage(
  agents: readonly Agent[],
  text: string,
  files: readonly LocalFile[],
): Agent | undefined {
  const ownFirst = agents.toSorted((a, b) => Number(a.builtIn) - Number(b.builtIn));
  return (
    ownFirst.find((agent) => textAfterCallWord(agent, text) !== undefined) ??
    ownFirst.find((agent) => files.some((file) => accepts(agent, file.mediaType)))
  );
}
