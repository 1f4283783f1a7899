import { text as readAll } from "node:stream/consumers";
import { expect, test } from "vitest";
import { failureOf, markdown, sending, signal } from "../support.ts";
import { running } from "./rig.ts";

const threadMode = { settings: { thread_mode: true } };

test("a mention of the bot or its role, or a reply to it, addresses it, and other talk does not", async () => {
  const { fake, channel, inbox, general, member } = await running();
  const id = await channel.send({ chat: general.id }, markdown("mine"), sending);
  member.say(`${fake.mention} /new`);
  member.say(`<@&${general.fields.guild.botRoleId}> ask <@${member.id}>`);
  member.say("thanks", { replyTo: { id } });
  member.send({ type: 6 });
  member.say("@everyone <@&42>");
  await inbox.until(() => inbox.events.length === 4);
  expect(inbox.events).toMatchObject([
    { text: "/new", mentionsBot: true },
    { text: "ask @Ann", mentionsBot: true },
    { mentionsBot: true, quote: { isOwn: true, text: "mine" } },
    { text: "@everyone <@&42>", mentionsBot: false },
  ]);
});

test("a comma after the mention does not hide a command", async () => {
  const { fake, inbox, member } = await running();
  member.say(`${fake.mention}, /new`);
  expect(await inbox.nextMessage()).toMatchObject({ text: "/new", mentionsBot: true });
});

test("a file is fetched after its URL has lapsed, and only from Discord", async () => {
  const { fake, channel, inbox, ann } = await running();
  ann.sendDocument({ name: "a.pdf", bytes: Buffer.from("abc") });
  const [file] = (await inbox.nextMessage()).attachments;
  fake.world.signature++;
  expect(await readAll(channel.files.download(file, signal))).toBe("abc");
  const ref = JSON.stringify({ id: "1", url: fake.gateway.url.replace("ws", "http") });
  expect((await failureOf(readAll(channel.files.download({ ...file, ref }, signal)))).message).toContain("own hosts");
});

test("a send that arrived before the connection broke shows once when repeated", async () => {
  const { fake, channel, ann } = await running();
  fake.fail("createMessage", { type: "drop", when: "after" });
  const send = () => channel.send({ chat: ann.chat.id }, markdown("once"), sending);
  await failureOf(send());
  expect([await send()]).toEqual(fake.sent.map(({ id }) => id));
});

test("a reply is sent where the bot may not read history", async () => {
  const { channel, general, member } = await running();
  general.denied.add("history");
  await channel.send({ chat: general.id }, markdown("hi"), { ...sending, replyTo: member.say("?").id });
  expect(general.sent).toMatchObject([{ text: "hi" }]);
});

test.each(["opens", "joins", "does without"])("in thread mode, an answer %s the mention's thread", async (way) => {
  const { fake, channel, inbox, general, member } = await running(threadMode);
  const said = member.say(`${fake.mention} plan the trip`);
  const { address, isTopLevel } = await inbox.nextMessage();
  expect([address, isTopLevel]).toEqual([{ chat: general.id, topic: said.id }, true]);
  expect(fake.callsTo("createThread")).toEqual([]);
  if (way === "joins") member.openThread(said);
  if (way === "does without") general.denied.add("threads");
  const id = await channel.send(address, markdown("working"), { ...sending, replyTo: said.id });
  await channel.edits.edit(address, id, markdown("done"), signal);
  expect(fake.sent).toMatchObject([{ text: "done", chat: way === "does without" ? general.id : said.id }]);
});

test("the answer to a thread that is gone does not go to its channel", async () => {
  const { fake, channel, general } = await running();
  await failureOf(channel.send({ chat: general.id, topic: fake.world.newId() }, markdown("secret"), sending));
  expect(fake.sent).toEqual([]);
});

test.each(["thread", "post"])("people's %s is a topic whose root and earlier messages can be read", async (kind) => {
  const { fake, channel, inbox, member } = await running();
  const parent = kind === "post" ? member.in(fake.channel({ type: "forum" })) : member;
  const thread = kind === "post" ? parent.openPost("root") : parent.openThread(parent.say("root"));
  for (const text of ["one", "two", "three"]) member.in(thread).say(text);
  member.in(thread).say(`${fake.mention} sum up`);
  const event = await inbox.until(() => inbox.events.find(({ mentionsBot }) => mentionsBot));
  expect([event.address, event.allowsFollowUps]).toEqual([{ chat: parent.chat.id, topic: thread.id }, undefined]);
  const quotes = await channel.readTopic(event.address, event.id, 2, signal);
  expect(quotes.map(({ text }) => text)).toEqual(["root", "two", "three"]);
});
