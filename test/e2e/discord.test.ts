import { expect, onTestFinished, test } from "vitest";
import { samplePdf } from "../../scripts/sample-pdf.ts";
import { FakeDiscord } from "../fakes/discord.ts";
import { testBridge } from "../support/bridge.ts";

const agreement = { name: "agreement.pdf", bytes: samplePdf() };
const isResult = (sent) => sent.file?.name === "agreement-highlighted.pdf";

async function discordBridge(keys = {}) {
  const discord = await FakeDiscord.start();
  onTestFinished(() => discord.close());
  const [owner, user, stranger] = ["Olga", "Uma", "Sam"].map((name) => discord.person(name));
  const general = discord.channel();
  const block = { bot_token: discord.token, api_url: discord.url, owners: [owner.id], allowed_users: [user.id] };
  const settings = { channels: { discord: { ...block, ...keys } } };
  const bridge = await testBridge(settings);
  await discord.connected();
  return { discord, bridge, settings, owner, user, stranger, general, member: user.in(general) };
}

test("an owner's button admits a stranger", async () => {
  const { discord, owner, stranger } = await discordBridge();
  stranger.say("hi");
  const asked = await owner.next("Sam");
  owner.press(asked, "Approve");
  await stranger.next("approved");
  await discord.waitFor(() => asked.text.startsWith("Approved") && asked.buttons.length === 0);
  stranger.say("/puppet say welcome");
  await stranger.next("welcome");
});

test("a mention in reply to someone's PDF works on that PDF", async () => {
  const { discord, stranger, general, member } = await discordBridge();
  member.say(`${discord.mention} highlight payment`, { replyTo: stranger.in(general).sendDocument(agreement) });
  expect((await member.next(isResult)).file.bytes.toString("latin1")).toContain("/Highlight");
});

test("/highlight takes an attachment, and its interaction gets an answer", async () => {
  const { discord, member } = await discordBridge();
  const interaction = member.command("highlight", { text: "payment", file: agreement });
  await member.next(isResult);
  expect((await discord.waitFor(() => interaction.original)).onlyFor).toBeUndefined();
});

test("/new is answered in view and /status privately, and /agent suggests agents", async () => {
  const { member } = await discordBridge();
  member.command("new");
  expect((await member.next("fresh thread")).onlyFor).toBeUndefined();
  member.command("status");
  expect((await member.next("Thread:")).onlyFor).toBe(member.id);
  expect(await member.complete("agent", "use pu")).toEqual(["use puppet"]);
});

test("a role admits its holders in the server, and nobody else", async () => {
  const { discord, bridge, stranger, general } = await discordBridge({ allowed_roles: ["200000000000000007"] });
  stranger.in(general).say(`${discord.mention} /puppet say without`);
  stranger.in(general, ["200000000000000007"]).say(`${discord.mention} /puppet say holder`);
  await general.next("holder");
  await bridge.settled();
  expect(general.sent).toHaveLength(1);
  stranger.say("/puppet say direct");
  await stranger.next("private");
});

test("thread_mode answers in a thread, where the caller goes on until someone else speaks", async () => {
  const { discord, bridge, member, owner } = await discordBridge({ thread_mode: true });
  const thread = await discord.threadOn(member.say(`${discord.mention} puppet say first`));
  await thread.next("first");
  member.in(thread).say("puppet say second");
  await thread.next("second");
  owner.in(thread).say("nice");
  member.in(thread).say("puppet say third");
  member.in(thread).say(`${discord.mention} puppet say fourth`);
  await thread.next("fourth");
  await bridge.settled();
  expect(discord.sent.map(({ text }) => text)).toEqual(["first", "second", "fourth"]);
});

test("/stop ends a run", async () => {
  const { discord, bridge, user } = await discordBridge();
  user.say("/puppet sleep 20000; say late");
  await discord.waitFor(() => user.chat.typingCount);
  user.command("stop");
  await user.next("Stopped");
  await bridge.settled();
  expect(discord.sent.filter(({ text }) => text === "late")).toEqual([]);
});

test("what was said during a restart is answered once", async () => {
  const { discord, bridge, settings, user, member } = await discordBridge();
  user.say("/puppet say before");
  await user.next("before");
  await bridge.settled();
  await bridge.stop();
  user.say("/puppet say direct");
  member.say(`${discord.mention} /puppet say server`);
  const again = await testBridge(settings, bridge.dir);
  await Promise.all([user.next("direct"), member.next("server")]);
  await again.settled();
  expect(discord.sent.map(({ text }) => text).sort()).toEqual(["before", "direct", "server"]);
});
