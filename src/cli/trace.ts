import { printable } from "../../channels/terminal/render.ts";
import { ConfigError } from "../config/error.ts";
import { latestTasks, type TaskSummary, type Trace, traceOf } from "../store/records/trace.ts";
import { type GlobalOptions, openContext, print, withStore } from "./context.ts";

const LISTED = 20;

export async function trace(taskId: string | undefined, options: GlobalOptions): Promise<number> {
  if (taskId !== undefined && !/^\d{1,9}$/.test(taskId)) {
    throw new ConfigError("TASK_ID is a number, as the log and `deerbridge trace` show it.");
  }
  const lines = await withStore(await openContext(options), async ({ db }) => {
    if (taskId === undefined) return (await latestTasks(db, LISTED)).reverse().map(summaryLine);
    const found = await traceOf(db, Number(taskId));
    if (!found) throw new Error(`There is no task ${taskId}. It may have been deleted.`);
    return traceLines(found);
  });
  print(printable(lines.join("\n") || "There are no tasks yet."));
  return 0;
}

function summaryLine({ id, received_at, ended_at, state, agent, person }: TaskSummary): string {
  const took = ended_at === null ? "" : `${ended_at - received_at} ms`;
  return [
    String(id).padStart(6),
    new Date(received_at).toISOString(),
    state.padEnd(9),
    took.padStart(9),
    agent,
    person,
  ].join("  ");
}

function traceLines({ task, events, runs }: Trace): string[] {
  return [
    `Task ${task.id}: ${task.state}, in thread ${task.thread_id}`,
    "",
    ...events.map(
      ({ atMs, text }) => `${new Date(atMs).toISOString()}  ${`+${atMs - task.received_at} ms`.padStart(10)}  ${text}`,
    ),
    ...runs.flatMap((run) => [
      "",
      `Run of ${run.agent}: ${run.ending ?? "not ended"}${run.exit_code === null ? "" : `, exit code ${run.exit_code}`}`,
      `  limits  ${run.limits}`,
      `  code    sha256:${run.code_hash}`,
      `  input   sha256:${run.input_hash}`,
      ...(run.output_hash === null ? [] : [`  output  sha256:${run.output_hash}`]),
    ]),
  ];
}
