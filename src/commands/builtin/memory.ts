import { say } from "../../messages/en.ts";
import type { Turn } from "../../router/turn.ts";
import { answer } from "../../router/turn.ts";
import { dropFacts, factsOf } from "../../store/records/model/memories.ts";
import type { Command } from "../command.ts";

export const memory: Command = {
  name: "memory",
  description: say.memory.about,
  usage: "[forget N | clear]",
  personal: true,
  run: async (call) => answer(call, call.isDirect ? await act(call, call.args.toLowerCase()) : say.memory.directOnly),
};

async function act({ tx, caller, config }: Turn, args: string): Promise<string> {
  const facts = await factsOf(tx.db, caller.person);
  const texts = facts.map(({ text }) => text);
  if (args === "") return say.memory.list(texts, config.memory.enabled);
  if (args === "clear") {
    await dropFacts(tx, facts);
    return say.memory.cleared;
  }
  const fact = facts[Number(/^forget\s+#?(\d+)$/.exec(args)?.[1]) - 1];
  if (!fact) return say.memory.usage;
  await dropFacts(tx, [fact]);
  return say.memory.forgot(fact.text);
}
