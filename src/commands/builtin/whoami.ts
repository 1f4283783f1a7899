import { say } from "../../messages/en.ts";
import { answer } from "../../router/turn.ts";
import type { Command } from "../command.ts";

export const whoami: Command = {
  name: "whoami",
  description: say.whoami.about,
  personal: true,
  run: (call) => answer(call, say.whoami.text(call.caller, call.message.address)),
};
