import { channelContract } from "../contract.ts";
import { rig } from "./rig.ts";

channelContract("slack", async () => {
  const { fake, channel, inbox, ann, address, start } = await rig();
  return {
    channel,
    inbox,
    address,
    start,
    secret: fake.tokens.bot,
    say(text) {
      const said = ann.say(text);
      return () => fake.redeliver(said);
    },
    upload: (name, bytes) => ann.sendDocument({ name, bytes }),
    press(label) {
      for (const latest of fake.sent.slice(-1)) ann.press(latest, label);
    },
    seen: () => fake.sent.filter(({ isDeleted }) => !isDeleted),
    fail: (step, fault) => fake.fail(step === "send" ? "chat.postMessage" : "download", fault),
    block() {
      ann.chat.hasBot = false;
    },
    closePlatform: () => fake.close(),
  };
});
