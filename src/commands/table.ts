import type { Agent } from "../registry/agent.ts";
import { enqueueMessage } from "../router/enqueue.ts";
import type { Offer } from "../router/turn.ts";
import { agent } from "./builtin/agent.ts";
import { deleteThread } from "./builtin/delete.ts";
import { files } from "./builtin/files.ts";
import { help, start } from "./builtin/help.ts";
import { newThread } from "./builtin/new.ts";
import { retry } from "./builtin/retry.ts";
import { status } from "./builtin/status.ts";
import { stop } from "./builtin/stop.ts";
import { whoami } from "./builtin/whoami.ts";
import type { Command } from "./command.ts";

const BUILT_IN: readonly Command[] = [help, newThread, status, stop, retry, agent, files, whoami, deleteThread, start];

/** The one table behind parsing, /help and every platform's menu. */
export function commandTable({ registry }: Offer): Command[] {
  const ofAgents = registry.agents().flatMap(commandOf);
  return [...BUILT_IN, ...ofAgents.filter(({ name }) => !BUILT_IN.some((builtIn) => builtIn.name === name))];
}

function commandOf(agent: Agent): Command[] {
  if (agent.chatCommand === undefined) return [];
  return [
    {
      name: agent.chatCommand,
      description: agent.description,
      usage: "TEXT",
      isRequest: true,
      takesFiles: agent.accepts.length > 0,
      run: (call) => enqueueMessage(call, call.message, { agent: agent.name, text: call.args }),
    },
  ];
}
