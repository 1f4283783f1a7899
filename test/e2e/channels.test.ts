// The built program with all three platforms at once.
import { expect, onTestFinished, test } from "vitest";
import { FakeDiscord } from "../fakes/discord.ts";
import { FakeSlack } from "../fakes/slack.ts";
import { CHAT_AGENTS, telegramSetting, tempDir } from "../support/bridge.ts";
import { launch, run, writeConfig } from "../support/program.ts";

test("slack-manifest prints a manifest that offers the operator's own commands", async () => {
  const dir = tempDir();
  writeConfig(dir, { agent_dirs: [CHAT_AGENTS] });
  const { code, stdout, stderr } = await run(dir, ["slack-manifest"]);
  expect([code, stderr]).toEqual([0, ""]);
  expect(JSON.parse(stdout)).toMatchObject({
    settings: { socket_mode_enabled: true },
    features: {
      slash_commands: [
        { command: "/new" },
        { command: "/model" },
        { command: "/deer", usage_hint: expect.stringContaining("puppet") },
      ],
    },
  });
});

test.for([
  ["telegram", "42:wrong-token-for-the-test"],
  ["slack", "xoxb-wrong-token-for-the-test"],
  ["discord", "wrong.token.for-the-test"],
])("a bad token on %s is logged with its fix, while the others go on", async ([broken, token]) => {
  const { owner, settings } = await telegramSetting();
  const [slack, discord] = await Promise.all([FakeSlack.start(), FakeDiscord.start()]);
  onTestFinished(() => Promise.all([slack.close(), discord.close()]));
  const people = { telegram: owner, slack: slack.person("Olga"), discord: discord.person("Olga") };
  const channels = {
    ...settings.channels,
    slack: { ...slack.settings, owners: [people.slack.id] },
    discord: { bot_token: discord.token, api_url: discord.url, owners: [people.discord.id] },
  };
  channels[broken].bot_token = token;
  const dir = tempDir();
  writeConfig(dir, { ...settings, channels });
  const bridge = launch(dir, ["start"]);
  onTestFinished(() => bridge.stop("SIGKILL"));

  await bridge.printed(new RegExp(`refused the bot.*${broken.toUpperCase()}_BOT_TOKEN`));
  for (const [name, person] of Object.entries(people).filter(([name]) => name !== broken)) {
    await bridge.printed(new RegExp(`"${name}".*"connected"`));
    person.say("!puppet say still here");
    await person.next("still here");
  }
  expect(bridge.output()).not.toContain(token);
});
