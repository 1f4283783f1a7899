import type { Logger } from "pino";
import type { RunContext, RunOutcome, RunRequest } from "../contract/run.ts";
import type { Agent } from "../registry/agent.ts";
import type { Limits } from "../sandbox/job.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { type Attempt, failure } from "./attempt.ts";
import { faultInFields } from "./fields.ts";
import { runProcess } from "./process/run-process.ts";

interface RunnerOptions {
  readonly sandbox: Sandbox;
  /** The limits of an agent that sets none. */
  readonly defaults: Limits;
  readonly log: Logger;
}

export type RunAgent = (agent: Agent, request: RunRequest, context: RunContext) => Promise<RunOutcome>;

export function createRunner({ sandbox, defaults, log }: RunnerOptions): RunAgent {
  async function attempt(agent: Agent, request: RunRequest, context: RunContext): Promise<Attempt> {
    if (context.signal.aborted) return { output: failure("cancelled", "It was stopped.") };
    const fault = faultInFields(agent, request);
    if (fault !== undefined)
      return { output: failure("invalid_input", `The input does not fit this agent. ${fault}.`) };
    const { timeoutSeconds = defaults.timeoutSeconds, memoryMb = defaults.memoryMb } = agent.limits;
    return runProcess(agent, request, context, { sandbox, limits: { timeoutSeconds, memoryMb } });
  }

  return async (agent, request, context) => {
    const startMs = performance.now();
    const {
      output,
      exitCode = null,
      files = [],
      skipped = [],
      diagnostics = "",
    } = await attempt(agent, request, context);
    const timeMs = Math.round(performance.now() - startMs);
    log.debug({ agent: agent.name, run: request.runId, status: output.status, exitCode, timeMs }, "An agent ended");
    const result = { ...output, agent: agent.name, run_id: request.runId, exit_code: exitCode, exec_time_ms: timeMs };
    return { result, files, skipped, diagnostics };
  };
}
