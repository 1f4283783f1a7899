import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { telegramBridge } from "../support/bridge.ts";
import { folderOf } from "../support/lead.ts";

const note = { name: "note.txt", bytes: Buffer.from("file-words") };

async function threadOf(person) {
  person.say("/status");
  return /Thread: (\S+)/.exec((await person.next("Thread:")).text)[1];
}

test("/help and Telegram's menu list the same commands", async () => {
  const { telegram, user } = await telegramBridge();
  user.say("/help");
  const listed = (await user.next()).text.match(/^\/\w+/gm);
  await telegram.waitFor(() => telegram.commands.length > 0);
  expect(telegram.commands.map(({ command }) => `/${command}`).sort()).toEqual([...listed, "/start"].sort());
  expect(listed).toEqual(expect.arrayContaining(["/new", "/status", "/delete", "/highlight", "/puppet"]));
});

test("a plain message with no model gets a list of what the bot can do, and a near miss a suggestion", async () => {
  const { user } = await telegramBridge();
  user.say("/usr/bin is full");
  expect((await user.next()).text).toContain("/highlight");
  user.say("/nwe");
  expect((await user.next()).text).toContain("Did you mean /new?");
});

test("each direct chat and each topic has a thread of its own, until /new", async () => {
  const { telegram, owner, user } = await telegramBridge();
  const forum = telegram.group({ topics: [2, 3] });
  const threads = [];
  for (const person of [owner, user, user.in(forum, 2), user.in(forum, 3)]) threads.push(await threadOf(person));
  expect(new Set(threads).size).toBe(4);
  expect(await threadOf(owner.in(forum, 2))).toBe(threads[2]);
  expect(await threadOf(user)).toBe(threads[1]);
  user.say("!NEW");
  expect(await threadOf(user)).not.toBe(threads[1]);
});

test("session settings choose the agent, part a group by person and reset an idle thread", async ({
  onTestFinished,
}) => {
  const session = { group_scope: "per_user", idle_reset_minutes: 5, users: { 2: { assistant_id: "puppet" } } };
  const { telegram, owner, user } = await telegramBridge({ session });
  const group = telegram.group();
  expect(await threadOf(owner.in(group))).not.toBe(await threadOf(user.in(group)));
  const before = await threadOf(user);
  vi.setSystemTime(Date.now() + 6 * 60_000);
  onTestFinished(() => void vi.useRealTimers());
  user.say("hello");
  await user.next("echo: hello");
  expect(await threadOf(user)).not.toBe(before);
});

test("/agent use pins a fresh thread, and /retry runs its last task again", async () => {
  const { user } = await telegramBridge();
  user.say("/retry");
  await user.next("nothing");
  user.say("/agent use pupet");
  await user.next("Did you mean puppet?");
  user.say("/agent use puppet");
  user.sendDocument({ ...note, caption: "files" });
  await user.next("files: note.txt");
  user.say("/retry");
  await user.next("files: note.txt");
  user.say("/agent");
  expect((await user.next()).text).toContain("puppet (current)");
});

test("/status and /stop answer during a run, which ends with its queue", async () => {
  const { telegram, user, bridge } = await telegramBridge();
  user.say("/puppet progress half way; sleep 25000");
  user.say("/puppet say never");
  const progress = await telegram.waitFor(() => user.chat.sent.find((sent) => sent.text.includes("half way")));
  user.say("/status");
  expect((await user.next("Thread")).text).toMatch(/Running: task \d+ on puppet, for \d+ s\nQueued: 1/);
  user.say("/stop");
  await user.next("Stopped. Dropped 1");
  await bridge.settled();
  expect(progress.isDeleted).toBe(true);
  expect(user.chat.sent.map((sent) => sent.text)).not.toContain("never");
});

test("in a group, /stop and /retry touch only the caller's tasks, unless an owner stops", async () => {
  const { telegram, owner, user } = await telegramBridge({ allowed_users: ["*"] });
  const group = telegram.group();
  const other = telegram.person("Otto").in(group);
  user.in(group).say("/puppet sleep 25000");
  other.say("/stop");
  await group.next("Nothing of yours");
  other.say("/retry");
  await group.next("nothing of yours");
  owner.in(group).say("/stop");
  expect((await group.next(/Stopped|Nothing/)).text).toBe("Stopped.");
});

test("/delete erases the thread's rows and files after a confirmation", async () => {
  const { telegram, user, bridge } = await telegramBridge();
  user.sendDocument({ ...note, caption: "/puppet write out.txt 3; say chat-words" });
  await user.next((sent) => sent.file);
  user.say("/files");
  expect((await user.next()).text).toMatch(/Uploads\s+• note\.txt \(10 B\)\s+Results\s+• out\.txt \(3 B\)/);
  const folder = join(bridge.store.dir, "threads", await threadOf(user));

  user.say("/delete");
  const kept = await user.next("Erase");
  user.press(kept, "Cancel");
  await telegram.waitFor(() => kept.text.includes("Nothing was deleted"));
  expect([bridge.stores("chat-words"), bridge.stores("file-words")]).toEqual([true, true]);
  user.say("/delete");
  user.press(await user.next("Erase"), "Delete");
  await expect
    .poll(() => [existsSync(folder), bridge.stores("chat-words")], { timeout: 20_000 })
    .toEqual([false, false]);
});

test("/delete all erases one person's part of a shared thread, which only owners may delete", async () => {
  const { telegram, owner, user, bridge } = await telegramBridge();
  const group = telegram.group();
  owner.in(group).say("/puppet say owner-words");
  user.in(group).sendDocument({ ...note, caption: "/puppet say user-words" });
  await group.next("user-words");
  user.in(group).say("/delete");
  await group.next("Only an owner");
  user.in(group).say("/delete all");
  const question = await group.next("Erase all");
  owner.in(group).press(question, "Delete");
  await group.next("for someone else");
  user.in(group).press(question, "Delete");
  await expect
    .poll(() => ["owner-words", "user-words", "file-words"].map(bridge.stores), { timeout: 20_000 })
    .toEqual([true, false, false]);
});

test("/delete erases what an agent keeps for the conversation, and no other's", async () => {
  const agents = folderOf({
    "keep/agent.yaml": "description: Keeps.\ncommand: [node, main.cjs]\nchat_command: keep\npersist: conversation\n",
    "keep/main.cjs": `const fs = require("node:fs");
      fs.writeFileSync(process.env.DATA_DIR + "/note", JSON.parse(fs.readFileSync(0)).text + "-kept");
      console.log('{"text": "ok"}');`,
  });
  const { user, owner, bridge } = await telegramBridge({}, { agent_dirs: [agents] });
  user.say("/keep hers");
  owner.say("/keep his");
  await Promise.all([user.next("ok"), owner.next("ok")]);
  user.say("/delete");
  user.press(await user.next("Erase"), "Delete");
  await expect.poll(() => ["hers-kept", "his-kept"].map(bridge.stores), { timeout: 20_000 }).toEqual([false, true]);
});
