// Puts together the loop of a model agent, and those of its sub-agents.
import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type Image, ToolError } from "../../contract/tool.ts";
import { BoundReached } from "../../harness/bounds.ts";
import { metered } from "../../harness/budget.ts";
import { History } from "../../harness/history/history.ts";
import type { StoredImage } from "../../harness/history/step.ts";
import { type Loop, runLoop } from "../../harness/loop.ts";
import { ModelError } from "../../harness/models/model.ts";
import { systemPrompt } from "../../harness/prompt.ts";
import { clip } from "../../messages/format.ts";
import type { LlmAgent } from "../../registry/agent.ts";
import { skillsOf } from "../../registry/calls.ts";
import { Slots } from "../../shared/slots.ts";
import { threadPath } from "../../store/folders.ts";
import { factsOf } from "../../store/records/model/memories.ts";
import { dayOf } from "../../store/records/model/usage.ts";
import type { LlmRun } from "./run.ts";
import { type RunSubagent, toolsOf, usesMemory } from "./toolset.ts";

const MAX_SUBAGENTS = 8;
const MAX_SUBAGENTS_AT_ONCE = 3;
const MAX_PROGRESS_CHARS = 80;

/** With `leads`, the loop talks to the person. Without, it works for another agent. */
export async function assemble(run: LlmRun, agent: LlmAgent, history: History, leads: boolean): Promise<Loop> {
  const { config, session, workspace, model, signal, log, emit } = run;
  const tools = await toolsOf(run, agent, leads ? subagentsOf(run) : undefined);
  const facts = leads && usesMemory(run) ? await factsOf(session.store.db, session.person) : undefined;
  const system = systemPrompt({
    soul: agent.soul,
    workspace,
    toolNames: new Set(tools.keys()),
    skills: skillsOf(agent, run.registry.skills()),
    audience: leads ? (session.isDirect ? "one person" : "group") : "agent",
    today: `${dayOf(Date.now(), config.timezone)} (${config.timezone})`,
    facts: facts?.map((fact) => fact.text),
  });
  return {
    model,
    system,
    tools,
    history,
    signal,
    log,
    stateDir: session.store.dir,
    shorten: (text) => workspace.shorten(text),
    keepImage: (image) => keepImage(run, image),
    onCall({ name, input = {} }) {
      const about = [input.description, ...Object.values(input)].find((value) => typeof value === "string");
      emit({ type: "progress", text: about ? `${name}: ${clip(about, MAX_PROGRESS_CHARS)}` : name });
    },
  };
}

function subagentsOf(run: LlmRun): RunSubagent {
  const slots = new Slots(MAX_SUBAGENTS_AT_ONCE);
  let started = 0;
  return async (agent, prompt, signal) => {
    if (++started > MAX_SUBAGENTS)
      throw new ToolError(`A run has at most ${MAX_SUBAGENTS} sub-agents. Do the rest yourself.`);
    return slots.use(run.session.person, () => runSubagent({ ...run, signal }, agent, prompt));
  };
}

async function runSubagent(run: LlmRun, agent: LlmAgent, prompt: string): Promise<string> {
  const own = run.models.find(({ name }) => name === agent.model);
  const model = own ? metered(own, run.session, run.config, run.log) : run.model;
  const history = new History();
  history.add({ role: "user", text: prompt });
  try {
    const end = await runLoop(await assemble({ ...run, model }, agent, history, false));
    if ("answer" in end) return end.answer.text;
    throw new ToolError(`The sub-agent stopped at a question for the person: ${end.pending[0]?.ask?.question}`);
  } catch (error) {
    if (error instanceof ModelError || error instanceof BoundReached)
      throw new ToolError(`The sub-agent failed. ${error.message}`);
    throw error;
  }
}

async function keepImage({ session }: LlmRun, { bytes, mediaType }: Image): Promise<StoredImage> {
  const path = threadPath(session.threadId, "images", createHash("sha256").update(bytes).digest("hex"));
  const absolute = join(session.store.dir, path);
  await mkdir(dirname(absolute), { recursive: true });
  await writeFile(absolute, bytes);
  return { path, mediaType };
}
