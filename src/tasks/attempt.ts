import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { RunEvent } from "../contract/run.ts";
import { say } from "../messages/en.ts";
import type { Agent } from "../registry/agent.ts";
import { accepts, textAfterCallWord } from "../registry/calls.ts";
import { agentForMessage, LEAD_AGENT } from "../router/choose.ts";
import { threadPath } from "../store/folders.ts";
import { filesOfThread, localFile, type ThreadFile } from "../store/records/files.ts";
import type { Task } from "../store/records/tasks.ts";
import { settleQuestion } from "./answers.ts";
import { earlierTalk } from "./earlier-talk.ts";
import { type Ending, endingOf, refusal } from "./ending.ts";
import { gatherFiles } from "./uploads.ts";
import type { Work } from "./work.ts";

/** Takes a task from its request to its ending: question, files, agent, run. */
export async function attempt(work: Work, emit: (event: RunEvent) => void): Promise<Ending> {
  const { store, registry, signal } = work;
  const task = await settleQuestion(work);
  if (!task) return refusal(say.run.lateSecret);
  const talk = await earlierTalk(work, task);
  const { files: brought, refusals } = await gatherFiles(work, task, talk);
  if (refusals.length > 0) return refusal(refusals.join("\n\n"));

  const { request } = task;
  const locate = (files: readonly ThreadFile[]) => files.map((file) => localFile(store.dir, file));
  const isOpen = task.agent === LEAD_AGENT;
  const agent =
    registry.agent(task.agent) ??
    (isOpen ? agentForMessage(registry.agents(), request.text, locate(brought)) : undefined);
  if (!agent)
    return refusal(isOpen ? say.run.noTaker(locate(brought), registry.agents()) : say.run.agentGone(task.agent));

  const files = brought.length > 0 ? brought : await latestUpload(work, task, agent);
  const resultDir = join(store.dir, threadPath(task.threadId, "outbox", String(task.id)));
  if (task.attempts > 1) await rm(resultDir, { recursive: true, force: true });
  const isVerbatim = request.byCommand || task.answers?.secret;
  const outcome = await work.runAgent(
    agent,
    {
      runId: `${task.id}.${task.attempts}`,
      text: isVerbatim ? request.text : (textAfterCallWord(agent, request.text) ?? request.text),
      files: locate(files),
      quotes: [...talk, ...(request.quote ? [request.quote] : [])].map(({ author, text }) => ({ author, text })),
      sender: { id: task.person, name: request.senderName },
      state: task.answers?.state,
      resultDir,
    },
    { signal, emit },
  );
  if (outcome.result.status === "failed") signal.throwIfAborted();
  return endingOf(
    task,
    outcome,
    files.map((file) => file.id),
  );
}

async function latestUpload({ store }: Work, task: Task, agent: Agent): Promise<ThreadFile[]> {
  if (agent.accepts.length === 0 || task.answers) return [];
  return (await filesOfThread(store.db, task.threadId))
    .filter((file) => file.folder === "uploads" && file.person === task.person && accepts(agent, file.media_type))
    .slice(-1);
}
