import type { Task } from "../store/records/tasks.ts";
import { type Traces, traceIdOf, within } from "../telemetry/spans.ts";

/** Gives an attempt at a task a trace of its own, if traces are on. */
export function traced(traces: Traces | undefined, task: Task, attempt: () => Promise<void>): Promise<void> {
  if (!traces) return attempt();
  const attributes = {
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.agent.name": task.agent,
    "gen_ai.conversation.id": task.threadId,
    "deerbridge.channel": task.channel,
    "deerbridge.task.id": task.id,
    "deerbridge.task.attempt": task.attempts,
  };
  return within(traces.root(`invoke_agent ${task.agent}`, traceIdOf(task.request.messageId)), attributes, attempt);
}
