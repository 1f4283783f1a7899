import { expect, onTestFinished, test } from "vitest";
import { FakeDiscord } from "../../fakes/discord.ts";
import { FakeSlack } from "../../fakes/slack.ts";
import { tempDir, testBridge } from "../../support/bridge.ts";
import { call, leadSetting } from "../../support/lead.ts";
import { run, writeConfig } from "../../support/program.ts";

const words = Array.from({ length: 25 }, (_, index) => `w${index} `);
const slowly = { chunks: ["<think>private</think>", ...words], chunkDelayMs: 150 };
const whole = words.join("").trim();

const platforms = {
  async slack(models) {
    const slack = await FakeSlack.start();
    onTestFinished(() => slack.close());
    const person = slack.person("Olga");
    const bridge = await testBridge({ models, channels: { slack: { ...slack.settings, owners: [person.id] } } });
    await slack.drained();
    return { bridge, person };
  },
  async discord(models) {
    const discord = await FakeDiscord.start();
    onTestFinished(() => discord.close());
    const person = discord.person("Olga");
    const block = { bot_token: discord.token, api_url: discord.url, owners: [person.id] };
    const bridge = await testBridge({ models, channels: { discord: block } });
    await discord.connected();
    return { bridge, person };
  },
};

test.for(Object.keys(platforms))(
  "on %s a quick answer is sent whole, and a slow one grows in one message",
  async (name) => {
    const { model, settings } = await leadSetting();
    const { bridge, person } = await platforms[name](settings.models);
    model.reply("Quick.", slowly);
    person.say("one");
    expect(await person.next("Quick.")).toMatchObject({ earlierTexts: [] });
    person.say("two");
    const { earlierTexts } = await person.next(whole);
    await bridge.settled();
    expect(person.chat.sent.map((sent) => sent.text)).toEqual(["Quick.", whole]);
    expect(earlierTexts).toContainEqual(expect.stringMatching(/^w0\b/));
    expect(earlierTexts.join()).not.toContain("private");
  },
);

test("into a pipe, chat prints a streamed answer once, with no progress", async () => {
  const { model, settings } = await leadSetting();
  const dir = tempDir();
  writeConfig(dir, { models: settings.models });
  model.reply(call("ls", { path: "/mnt/user-data/uploads" }), { ...slowly, chunkDelayMs: 60 });
  expect((await run(dir, ["chat"], { input: "go\n" })).stdout.trim()).toBe(whole);
});
