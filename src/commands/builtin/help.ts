import { say } from "../../messages/en.ts";
import { answer } from "../../router/turn.ts";
import type { Command } from "../command.ts";

export const help: Command = {
  name: "help",
  description: say.help.about,
  personal: true,
  run: (call) =>
    answer(
      call,
      say.help.text(
        call.menu.filter(({ name, isSkill }) => name !== start.name && !isSkill),
        call.helpNote,
      ),
    ),
};

/** Telegram sends it when someone first opens the chat. */
export const start: Command = { ...help, name: "start", description: say.help.aboutStart };
