import { buffer } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { failureOf, localFile, markdown, sending, signal } from "../support.ts";
import { rig, running } from "./rig.ts";

const MB = 1024 * 1024;

function png(width: number, height: number, length = 100) {
  const bytes = Buffer.alloc(length);
  bytes.write("\x89PNG", "latin1");
  bytes.writeUInt32BE(width, 16);
  bytes.writeUInt32BE(height, 20);
  return bytes;
}

describe("text", () => {
  test("goes to its topic as a reply, with no link preview; an unknown topic is rejected", async () => {
    const { fake, channel, ann } = await rig();
    const forum = fake.group({ topics: [15] });
    const chat = String(forum.id);
    const { id } = ann.in(forum, 15).say("question");
    await channel.send({ chat, topic: "15" }, markdown("https://example.com"), { ...sending, replyTo: String(id) });
    expect(fake.calls[0]?.params.link_preview_options).toEqual({ is_disabled: true });
    const error = await failureOf(channel.send({ chat, topic: "16" }, markdown("lost"), sending));
    expect(error.failure).toEqual({ kind: "rejected" });
    expect(fake.sent).toMatchObject([{ topic: 15, replyTo: id }]);
  });

  test("is sent plain when the markup is refused, with its links and buttons and no ping", async () => {
    const { fake, channel, address } = await rig();
    fake.fail("sendMessage", { type: "error", status: 400, description: "Bad Request: can't parse entities" });
    const choices = [{ id: "ok", label: "OK" }];
    await channel.send(address, { ...markdown("**Ask** @ann [here](https://example.com/a)"), choices }, sending);
    expect(fake.sent).toMatchObject([
      { text: "Ask ＠ann here (https://example.com/a)", entities: [], buttons: [{ label: "OK" }] },
    ]);
  });

  test("learns a group's new id from a send", async () => {
    const { fake, channel, ann } = await rig();
    const group = fake.group();
    const moved = fake.migrate(group, ann);
    const error = await failureOf(channel.send({ chat: String(group.id) }, markdown("hi"), sending));
    expect(error.failure).toEqual({ kind: "moved", chat: String(moved.id) });
  });

  test("past the deadline, a send is uncertain and an edit can be repeated", async () => {
    const { fake, channel, edits, address } = await rig({ timing: { callDeadlineMs: 50 } });
    fake.fail("sendMessage", { type: "hang" });
    fake.fail("editMessageText", { type: "hang" });
    expect((await failureOf(channel.send(address, markdown("a"), sending))).failure.kind).toBe("uncertain");
    expect((await failureOf(edits.edit(address, "1", markdown("b"), signal))).failure.kind).toBe("retry");
  });

  test("hides the token when a server repeats it", async () => {
    const { fake, channel, address } = await rig();
    fake.fail("sendMessage", { type: "error", status: 400, description: `No route for /bot${fake.token}/x` });
    expect((await failureOf(channel.send(address, markdown("a"), sending))).message).toContain(":[token]/x");
  });

  test("an edit with no choices takes the buttons away", async () => {
    const { fake, channel, edits, address } = await rig();
    const id = await channel.send(address, { ...markdown("Sure?"), choices: [{ id: "y", label: "Yes" }] }, sending);
    await edits.edit(address, id, markdown("Sure?"), signal);
    expect(fake.sent).toMatchObject([{ text: "Sure?", buttons: [] }]);
  });

  test("sends share one connection", async () => {
    const { fake, channel, address } = await rig();
    for (let count = 0; count < 20; count++) await channel.send(address, markdown("hi"), sending);
    expect(fake.connections).toBeLessThanOrEqual(2);
  });

  test("typing is renewed through a fault, and ends on abort even while a request hangs", async () => {
    const { fake, channel, ann, address } = await rig({ timing: { typingMs: 100 } });
    fake.fail("sendChatAction", { type: "bad-gateway" });
    const controller = new AbortController();
    const showing = channel.showActivity?.(address, undefined, controller.signal);
    await fake.waitFor(() => ann.chat.typingCount >= 2);
    const calls = fake.calls.length;
    fake.fail("sendChatAction", { type: "hang" });
    await fake.waitFor(() => fake.calls.length > calls);
    controller.abort();
    await expect(showing).resolves.toBeUndefined();
  });
});

describe("files", () => {
  test.each([
    ["a small PNG", png(800, 600), "photo", 1],
    ["a PNG of 10 MiB and a byte", png(800, 600, 10 * MB + 1), "document", 1],
    ["a long strip", png(100, 3000), "document", 2],
    ["a damaged image", Buffer.from("not an image"), "document", 2],
  ])("%s arrives whole, in its topic", async (_, bytes, kind, calls) => {
    const { fake, files, ann } = await rig();
    const forum = fake.group({ topics: [2] });
    const { id } = ann.in(forum, 2).say("draw");
    const file = await localFile("chart.png", bytes, "image/png");
    await files.send({ chat: String(forum.id), topic: "2" }, file, { ...sending, replyTo: String(id) });
    const sent = await forum.next();
    expect([sent.file?.kind, sent.topic, sent.replyTo, fake.calls.length]).toEqual([kind, 2, id, calls]);
    expect(sent.file?.bytes.equals(bytes)).toBe(true);
  });

  test("a photo that may have arrived is not sent again as a document", async () => {
    const { fake, files, address } = await rig();
    fake.fail("sendPhoto", { type: "drop", when: "after" });
    const error = await failureOf(files.send(address, await localFile("a.png", png(9, 9), "image/png"), sending));
    expect([error.failure.kind, fake.sent.length]).toEqual(["uncertain", 1]);
  });

  test.each([
    ['a;b"c\r\n.pdf', "a_b_c__.pdf"],
    ["../x\u202Efdp.exe", ".._x_fdp.exe"],
    [`${"я".repeat(300)}.pdf`, `${"я".repeat(99)}….pdf`],
    [" ", "file"],
  ])("cleans the name %j", async (name, clean) => {
    const { files, ann, address } = await rig();
    await files.send(address, await localFile(name, Buffer.from("x")), sending);
    expect((await ann.next()).file?.name).toBe(clean);
  });

  test("an empty or missing file is rejected without a call", async () => {
    const { fake, files, address } = await rig();
    const empty = await localFile("a.txt", Buffer.alloc(0));
    for (const file of [empty, { ...empty, bytes: 1, path: `${empty.path}-gone` }]) {
      expect((await failureOf(files.send(address, file, sending))).failure).toEqual({ kind: "rejected" });
    }
    expect(fake.calls).toEqual([]);
  });

  test("a download above 20 MB is rejected with the limit", async () => {
    const { files, inbox, ann } = await running();
    ann.sendDocument({ name: "big.pdf", bytes: Buffer.alloc(20 * MB + 1) });
    const [attachment] = (await inbox.nextMessage()).attachments;
    const error = await failureOf(attachment && buffer(files.download(attachment, signal)));
    expect(error).toMatchObject({ failure: { kind: "rejected" }, message: expect.stringContaining("20 MB") });
  });
});
