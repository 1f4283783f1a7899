import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { RunEvent } from "../contract/run.ts";
import { noteExchange } from "../harness/history/note.ts";
import { say } from "../messages/en.ts";
import { accepts, LEAD_AGENT, textAfterCallWord } from "../registry/calls.ts";
import { agentForMessage } from "../router/choose.ts";
import { threadPath } from "../store/folders.ts";
import { latestUpload, localFile, type ThreadFile } from "../store/records/files.ts";
import { settleQuestion } from "./answers.ts";
import { earlierTalk } from "./earlier-talk.ts";
import { endingOf, refusal } from "./ending.ts";
import { sessionOf } from "./session.ts";
import { gatherFiles } from "./uploads.ts";
import type { Ending, Work } from "./work.ts";

/** Takes a task from its request to its ending: question, files, agent, run. */
export async function attempt(work: Work, emit: (event: RunEvent) => void): Promise<Ending> {
  const { store, registry, signal } = work;
  const task = await settleQuestion(work);
  if ("markdown" in task) return task;
  const talk = await earlierTalk(work, task);
  const { files: brought, refusals } = await gatherFiles(work, task, talk);
  if (refusals.length > 0) return refusal(refusals.join("\n\n"));

  const { request } = task;
  const locate = (files: readonly ThreadFile[]) => files.map((file) => localFile(store.dir, file));
  const broken = registry.agent(task.agent) ? undefined : registry.broken().find(({ name }) => name === task.agent);
  if (broken) return refusal(say.run.agentBroken(broken, request.isOwner && request.isDirect));
  const isOpen = task.agent === LEAD_AGENT;
  const agent =
    registry.agent(task.agent) ??
    (isOpen ? agentForMessage(registry.agents(), request.text, locate(brought)) : undefined);
  if (!agent)
    return refusal(
      isOpen
        ? say.run.noTaker(
            locate(brought),
            registry.agents().filter(({ name, builtIn, chatCommand }) => chatCommand ?? (!builtIn && name)),
          )
        : say.run.agentGone(task.agent),
    );

  const files =
    brought.length > 0 || agent.accepts.length === 0 || task.answers
      ? brought
      : await latestUpload(store.db, task, (type) => accepts(agent, type));
  const resultDir = join(store.dir, threadPath(task.threadId, "outbox", String(task.id)));
  if (task.attempts > 1) await rm(resultDir, { recursive: true, force: true });
  const isVerbatim = request.byCommand || task.answers?.secret;
  const session = sessionOf(work, task);
  const run = {
    runId: `${task.id}.${task.attempts}`,
    text: isVerbatim ? request.text : (textAfterCallWord(agent, request.text) ?? request.text),
    files: locate(files),
    quotes: [...talk, ...(request.quote ? [request.quote] : [])].map(({ author, text }) => ({ author, text })),
    sender: { id: task.person, name: request.senderName },
    isOwner: request.isOwner,
    state: task.answers?.state,
    resultDir,
  };
  const outcome = await work.runAgent(agent, run, { signal, emit, session });
  if (outcome.result.status === "failed") signal.throwIfAborted();
  const ending = endingOf(
    task,
    outcome,
    files.map((file) => file.id),
  );
  if (agent.kind !== "llm" && work.config.models.length > 0 && ending.state === "done") {
    noteExchange(session, {
      ...run,
      agent: agent.name,
      text: task.answers?.secret ? "" : run.text,
      answer: task.answers?.secret ? "" : ending.markdown,
    });
  }
  return ending;
}
