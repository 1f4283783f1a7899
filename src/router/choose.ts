// Which agent takes a task. Pure decisions.
import type { LocalFile } from "../contract/run.ts";
import type { Agent } from "../registry/agent.ts";
import { accepts, textAfterCallWord } from "../registry/calls.ts";
import type { Thread } from "./threads.ts";
import type { Turn } from "./turn.ts";

/** The default agent. Without a model, it hands each message to the agent that the message asks for. */
export const LEAD_AGENT = "lead_agent";

export type Source = "thread" | "person" | "channel" | "default";

/** The agent that a thread's plain messages go to, and where that choice comes from. */
export function agentOfThread({ config, settings, caller }: Turn, thread?: Thread): { name: string; source: Source } {
  const { users, assistant_id } = settings.session;
  const personal = Object.hasOwn(users, caller.id) ? users[caller.id]?.assistant_id : undefined;
  if (thread?.agent) return { name: thread.agent, source: "thread" };
  if (personal) return { name: personal, source: "person" };
  if (assistant_id) return { name: assistant_id, source: "channel" };
  return { name: config.default_agent, source: "default" };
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
