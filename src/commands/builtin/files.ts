import { say } from "../../messages/en.ts";
import { findThread } from "../../router/threads.ts";
import { answer } from "../../router/turn.ts";
import { filesOfThread } from "../../store/records/files.ts";
import type { Command } from "../command.ts";

export const files: Command = {
  name: "files",
  description: say.files.about,
  personal: true,
  async run(call) {
    const thread = await findThread(call);
    await answer(call, say.files.list(thread ? await filesOfThread(call.tx.db, thread.id) : []));
  },
};
