import { nearest } from "../../config/nearest.ts";
import { say } from "../../messages/en.ts";
import { describeModel, modelOfThread } from "../../router/choose.ts";
import { findThread, pinModel, startThread } from "../../router/threads.ts";
import type { Turn } from "../../router/turn.ts";
import { answer } from "../../router/turn.ts";
import { offerButtons } from "../../store/records/buttons.ts";
import type { Command } from "../command.ts";

const DEFAULT = "default";
const MAX_BUTTONS = 20;

export const model: Command = {
  name: "model",
  description: say.model.about,
  usage: "[NAME | default]",
  completes: true,
  options: ({ config }) => [...config.models.map(({ name }) => name), DEFAULT],
  run: async (call) =>
    call.args === "" || call.config.models.length === 0 ? list(call) : answer(call, await pin(call, call.args)),
  press: pin,
};

export const models: Command = { name: "models", description: say.model.aboutList, run: list };

async function list(turn: Turn): Promise<void> {
  const { tx, config, caller } = turn;
  const current = modelOfThread(turn, await findThread(turn));
  if (!current) return answer(turn, say.model.none);
  const names = [...config.models.slice(0, MAX_BUTTONS).map(({ name }) => name), DEFAULT];
  const options = names.map((name) => ({ label: name, value: name }));
  const choices = await offerButtons(tx, { handler: model.name, person: caller.person, options });
  await answer(turn, say.model.list(config.models.map(describeModel), current), { choices });
}

async function pin(turn: Turn, typed: string): Promise<string> {
  const names = turn.config.models.map(({ name }) => name);
  const name = names.find((known) => known.toLowerCase() === typed.toLowerCase());
  if (name === undefined && typed.toLowerCase() !== DEFAULT) return say.model.unknown(typed, nearest(typed, names));
  const thread = await pinModel(turn, (await findThread(turn)) ?? (await startThread(turn)), name ?? null);
  const current = modelOfThread(turn, thread);
  return current ? say.model.pinned(current) : say.model.none;
}
