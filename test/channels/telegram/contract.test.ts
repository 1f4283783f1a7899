import { channelContract } from "../contract.ts";
import { rig } from "./rig.ts";

channelContract("telegram", async () => {
  const { fake, channel, inbox, ann, address, start } = await rig();
  return {
    channel,
    inbox,
    address,
    start,
    secret: fake.token.slice(fake.token.indexOf(":") + 1),
    say(text) {
      const { update } = ann.say(text);
      return () => fake.redeliver(update);
    },
    upload: (name, bytes) => ann.sendDocument({ name, bytes }),
    press(label) {
      for (const latest of fake.sent.slice(-1)) ann.press(latest, label);
    },
    seen: () =>
      fake.sent
        .filter(({ isDeleted }) => !isDeleted)
        .map(({ text, file, entities }) => ({
          text,
          file,
          pings: entities.some((e) => e.type.endsWith("mention") || (e.type === "text_link" && /^tg:/.test(e.url))),
        })),
    fail: (step, fault) => fake.fail(step === "send" ? "sendMessage" : "download", fault),
    block() {
      ann.chat.isBlocked = true;
    },
    closePlatform: () => fake.close(),
  };
});
