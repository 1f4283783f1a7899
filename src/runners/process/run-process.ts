import type { AgentFile, AgentInput, BridgeErrorCode } from "../../contract/agent.ts";
import type { RunContext, RunRequest } from "../../contract/run.ts";
import type { ProcessAgent } from "../../registry/agent.ts";
import { type Job, type Limits, SandboxError } from "../../sandbox/job.ts";
import type { Sandbox, Sandboxed } from "../../sandbox/sandbox.ts";
import type { WarmPools } from "../../sandbox/warm.ts";
import { mediaTypeOf } from "../../store/media-type.ts";
import { type Attempt, failure } from "../attempt.ts";
import { furtherFields, textOf } from "../fields.ts";
import { diagnosticsOf, outputOf } from "./ending.ts";
import { progressIn } from "./json-protocol.ts";

const START_ERRORS: Record<SandboxError["kind"], BridgeErrorCode> = {
  refused: "permission_denied",
  "no-program": "sub_agent_failed",
  unavailable: "scheduler_error",
  cancelled: "cancelled",
};

interface Setting {
  readonly sandbox: Sandbox;
  readonly pools: WarmPools;
  readonly limits: Limits;
}

/** Runs a process agent once, in a sandbox of its own. */
export async function runProcess(
  { name, command, dir, builtIn, network, warm }: ProcessAgent,
  request: RunRequest,
  { signal, emit }: RunContext,
  { sandbox, pools, limits }: Setting,
): Promise<Attempt> {
  const wanted: Job = { command, cwd: dir, folders: [{ path: dir }], limits, network, builtIn };
  const waiter = { person: request.sender.id, signal };
  let job: Sandboxed;
  try {
    job = (await pools.take(name, wanted)) ?? (await sandbox.start(wanted, waiter));
  } catch (error) {
    if (!(error instanceof SandboxError)) throw error;
    return { output: failure(START_ERRORS[error.kind], error.message), diagnostics: String(error.cause ?? "") };
  }

  const onStderrLine = (line: string): boolean => {
    const text = progressIn(line);
    if (text) emit({ type: "progress", text });
    return text !== undefined;
  };
  try {
    const ending = await job.run({
      stdin: `${JSON.stringify(await inputFor(job, request))}\n`,
      ...waiter,
      onStderrLine,
    });
    const attempt = { output: outputOf(ending, limits), exitCode: ending.exitCode, diagnostics: diagnosticsOf(ending) };
    // What a failed run left may be half written.
    if (attempt.output.status === "failed") return attempt;
    const { files, skipped } = await job.collect(request.resultDir);
    const typed = files.map(async (file) => ({ ...file, mediaType: await mediaTypeOf(file.path, file.name) }));
    return { ...attempt, files: await Promise.all(typed), skipped };
  } finally {
    // The answer need not wait for the slot's removal. Closing the sandbox does.
    void job.release();
    if (warm > 0) pools.fill(name, wanted, warm);
  }
}

async function inputFor(job: Sandboxed, request: RunRequest): Promise<AgentInput> {
  const files: AgentFile[] = [];
  for (const { path, name, mediaType } of request.files) {
    files.push({ path: await job.addInput(path, name), name, media_type: mediaType });
  }
  return {
    text: textOf(request),
    ...furtherFields(request),
    files,
    output_dir: job.outputDir,
    run_id: request.runId,
    sender: { id: request.sender.id, name: request.sender.name },
    state: request.state,
    bridge: request.quotes?.length ? { quotes: request.quotes } : undefined,
  };
}
