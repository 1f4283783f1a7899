import { expect, test } from "vitest";
import { failureOf, localFile, markdown, sending, signal } from "../support.ts";
import { rig, running } from "./rig.ts";

const choices = [{ id: "yes", label: "Yes" }];

test("a private answer shows where the person typed, and its button acts on its own conversation", async () => {
  const { fake, channel, edits, inbox, ann, general } = await running();
  const older = { chat: general.id, topic: ann.in(general).say("root").id };
  ann.in(general).say("!delete");
  await inbox.next();
  const { handle = "" } = await inbox.nextMessage();
  await channel.send({ ...older, via: { handle, isPrivate: true } }, { ...markdown("Sure?"), choices }, sending);
  expect(fake.sent).toMatchObject([{ onlyFor: ann.id, topic: undefined }]);
  ann.press(fake.sent[0], "Yes");
  const press = await inbox.next();
  if (press.type !== "choice") throw new Error("Expected a press.");
  expect(press.address).toEqual(older);
  await edits.edit({ ...older, via: { handle: press.handle, isPrivate: false } }, press.on, markdown("Done"), signal);
  expect(fake.sent).toMatchObject([{ onlyFor: ann.id, text: "Done", buttons: [] }]);
});

test("a private answer stays private where the bot is no member", async () => {
  const { fake, channel, inbox, ann } = await running();
  const elsewhere = fake.channel({ hasBot: false });
  ann.in(elsewhere).command("/deer status");
  const { address, handle = "" } = await inbox.nextMessage();
  const to = { ...address, via: { handle, isPrivate: true } };
  await channel.send(to, markdown("one"), sending);
  fake.world.responseUrls.clear();
  await channel.send(to, markdown("two"), sending);
  expect(fake.sent).toMatchObject([{ chat: elsewhere.id, onlyFor: ann.id }, { chat: ann.chat.id }]);
});

test.each([false, true])("finds a text and a file whose answer was lost (in a thread: %s)", async (isThread) => {
  const { fake, channel, files, ann, general } = await running();
  const to = { chat: general.id, topic: isThread ? ann.in(general).say("root").id : undefined };
  for (const method of ["chat.postMessage", "files.completeUploadExternal"]) {
    fake.fail(method, { type: "drop", when: "after" });
  }
  const errors = [
    await failureOf(channel.send(to, markdown("hi"), { key: "text", signal })),
    await failureOf(files.send(to, await localFile("a.pdf", Buffer.from("abc")), { key: "file", signal })),
  ];
  expect(errors.map(({ failure }) => failure.kind)).toEqual(["uncertain", "uncertain"]);
  expect(fake.sent).toMatchObject([{ topic: to.topic }, { topic: to.topic }]);
  expect(await channel.findSent?.(to, { key: "text", sinceMs: Date.now() }, signal)).toBe(fake.sent[0].id);
  expect(await channel.findSent?.(to, { key: "file", sinceMs: Date.now() }, signal)).toMatch(/^F/);
  expect(await channel.findSent?.(to, { key: "other", sinceMs: Date.now() }, signal)).toBeUndefined();
});

test("drafts share a budget that an answer does not need", async () => {
  const { fake, channel, edits, general } = await rig();
  const draft = { ...markdown("working"), isDraft: true };
  const at = (topic: number) => ({ chat: general.id, topic: `${topic}.000000` });
  for (let topic = 1; topic <= 30; topic++) await channel.send(at(topic), draft, sending);
  const { failure } = await failureOf(edits.edit(at(1), fake.sent[0].id, draft, signal));
  expect(failure).toEqual({ kind: "retry", afterMs: expect.any(Number) });
  expect(edits.intervalMs(at(1))).toBe(60_000);
  await edits.edit(at(1), fake.sent[0].id, markdown("done"), signal);
  expect(fake.sent[0].text).toBe("done");
});

test("refused blocks are sent again as text, with their buttons", async () => {
  const { fake, channel, address } = await rig();
  fake.fail("chat.postMessage", { type: "error", status: 200, description: "invalid_blocks" });
  await channel.send(address, { ...markdown("**a** <!channel>"), choices }, sending);
  expect(fake.sent).toMatchObject([{ text: "*a* <!channel>", pings: false, buttons: [{ label: "Yes" }] }]);
});

test("the manifest asks for exactly the scopes, events and commands that are used", async () => {
  const { fake, channel, files, inbox, ann, general, address, start, stop } = await running();
  await stop();
  const chats = [general, ann.chat, fake.channel({ kind: "groups" }), fake.channel({ kind: "mpim" })];
  for (const chat of chats) ann.in(chat).sendDocument({ name: "a", bytes: Buffer.from("a"), caption: fake.mention });
  start();
  const message = await inbox.nextMessage();
  for (const line of ["/new", "/model", "/deer"]) ann.command(line);
  await files.download(message.attachments[0], signal)[Symbol.asyncIterator]().next();
  await files.send(address, await localFile("a", Buffer.from("a")), sending);
  await channel.send(address, markdown("hi"), sending);
  await channel.directAddress?.(fake.person("Bob").id, signal);
  await channel.showActivity?.(message.address, message.id, AbortSignal.timeout(20));
  await fake.waitFor(() => fake.callsTo("users.conversations").length);
  const { oauth_config, settings, features } = fake.world.manifest;
  const commands = features.slash_commands.map(({ command }) => command);
  const asked = [...oauth_config.scopes.bot, ...settings.event_subscriptions.bot_events, ...commands];
  expect([...fake.world.used].sort()).toEqual(asked.sort());
  expect(fake.calls.filter(({ refusal }) => refusal)).toEqual([]);
});

test("a file is not reported missing before the notes that name it can be read", async () => {
  const { channel, address } = await rig();
  const content = { path: "a.txt", name: "a.txt", mediaType: "text/plain", bytes: 1 };
  const error = await failureOf(channel.findSent(address, { key: "file", sinceMs: Date.now(), content }, signal));
  expect(error.failure).toEqual({ kind: "retry" });
});
