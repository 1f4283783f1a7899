import { link, mkdir, rm } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import type { AgentResult } from "../contract/agent.ts";
import type { MessageId } from "../contract/incoming.ts";
import type { LocalFile, RunOutcome } from "../contract/run.ts";
import { say } from "../messages/en.ts";
import { fenced } from "../messages/escape.ts";
import { endTask, updateHeld } from "../scheduler/claims.ts";
import { flush, safeName, threadPath } from "../store/folders.ts";
import { addFile } from "../store/records/files.ts";
import { saveQuestion } from "../store/records/questions.ts";
import { addReply } from "../store/records/replies.ts";
import type { Question, Task } from "../store/records/tasks.ts";
import { type Work, whileHeld } from "./work.ts";

/** How a task ends, as the person will see it. */
export interface Ending {
  readonly state: "done" | "asked" | "failed";
  readonly markdown: string;
  readonly files?: readonly LocalFile[];
  readonly question?: Question;
  /** What the agent returned and was given, if one ran. */
  readonly run?: { readonly result: AgentResult; readonly fileIds: readonly number[] };
}

export function refusal(markdown: string): Ending {
  return { state: "failed", markdown };
}

export function endingOf({ request, answers }: Task, outcome: RunOutcome, fileIds: readonly number[]): Ending {
  const { result, files, skipped, diagnostics } = outcome;
  const run = { result, fileIds };
  const notSent = skipped.length > 0 ? say.files.skipped(skipped) : "";
  switch (result.status) {
    case "success": {
      const text = textOf(result.data) || (files.length > 0 ? "" : say.run.done);
      return { state: "done", markdown: paragraphs(text, notSent), files, run };
    }
    case "failed": {
      // An agent's stderr may repeat the secret that it was given.
      const mayShow = request.isOwner && request.isDirect && !answers?.secret && diagnostics.trim() !== "";
      const markdown = paragraphs(say.run.failed(result), mayShow ? say.run.diagnostics(diagnostics) : "");
      return { state: "failed", markdown, files, run };
    }
    case "needs_input": {
      const secret = result.secret === true;
      if (secret && !request.isDirect) return { ...refusal(say.run.secretInGroup(result.question)), files, run };
      const markdown = paragraphs(result.question, request.isDirect ? "" : say.run.howToAnswer);
      return {
        state: "asked",
        markdown,
        files,
        question: { agent: result.agent, state: result.state, fileIds, secret },
        run,
      };
    }
  }
}

/** Commits the task's end together with its replies. */
export async function commitEnding(work: Work, ending: Ending, draftIds: readonly MessageId[]): Promise<void> {
  const { store, claim } = work;
  const { state, markdown, files = [], question, run } = ending;
  await Promise.all(files.map((file) => keepInThread(store.dir, claim.task.threadId, file)));
  await whileHeld(work, async (tx, task) => {
    if (run && (run.result.agent !== task.agent || run.fileIds.length > 0)) {
      await updateHeld(tx.db, claim)
        .set({ agent: run.result.agent, file_ids: JSON.stringify(run.fileIds) })
        .execute();
    }
    await endTask(tx, task, state, run?.result);
    if (question) await saveQuestion(tx, task, question);
    const to = { conversationId: task.conversationId, taskId: task.id };
    await addReply(tx, to, { markdown, replyTo: task.request.replyTo, replaces: draftIds });
    for (const file of files) {
      const name = safeName(file.name);
      const kept = { name, given_name: name, media_type: file.mediaType, bytes: file.bytes };
      await addFile(tx, { ...kept, thread_id: task.threadId, person: task.person, folder: "outputs" });
      await addReply(tx, to, { file: { ...file, name, path: relative(store.dir, file.path) } });
    }
  });
}

/** The thread keeps its own link to a result, since the reply's goes once it is sent. */
async function keepInThread(stateDir: string, threadId: string, file: LocalFile): Promise<void> {
  const kept = join(stateDir, threadPath(threadId, "outputs", safeName(file.name)));
  await Promise.all([flush(file.path), mkdir(dirname(kept), { recursive: true })]);
  await rm(kept, { force: true, recursive: true });
  await link(file.path, kept);
  await flush(dirname(file.path));
}

function textOf(data: unknown): string {
  const text = typeof data === "string" ? data : (data as { text?: unknown } | null | undefined)?.text;
  if (typeof text === "string") return text.trim() === "" ? "" : text;
  const json = JSON.stringify(data ?? {}, undefined, 2);
  return json === "{}" ? "" : fenced(json, "json");
}

function paragraphs(...texts: string[]): string {
  return texts.filter((text) => text !== "").join("\n\n");
}
