import { say } from "../../messages/en.ts";
import { answer } from "../../router/turn.ts";
import type { Command } from "../command.ts";

export const skills: Command = {
  name: "skills",
  description: say.skills.about,
  personal: true,
  run: (call) =>
    answer(call, call.config.models.length === 0 ? say.model.none : say.skills.list(call.registry.skills())),
};
