import { channelContract } from "../contract.ts";
import { rig } from "./rig.ts";

channelContract("discord", async () => {
  const { fake, channel, inbox, ann, start } = await rig();
  return {
    channel,
    inbox,
    start,
    address: { chat: ann.chat.id },
    secret: fake.token,
    say(text) {
      const message = ann.say(text);
      return () => fake.redeliver(message);
    },
    upload: (name, bytes) => ann.sendDocument({ name, bytes }),
    press(label) {
      for (const latest of fake.sent.slice(-1)) ann.press(latest, label);
    },
    seen: () => fake.sent.filter(({ isDeleted }) => !isDeleted),
    fail: (step, fault) => fake.fail(step === "send" ? "createMessage" : "download", fault),
    block: () => ann.chat.denied.add("send"),
    closePlatform: () => fake.close(),
  };
});
