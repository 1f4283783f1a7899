import { expect, test } from "vitest";
import { failureOf, markdown, sending, signal } from "../support.ts";
import { running } from "./rig.ts";

const via = ({ address, handle }, isPrivate) => ({ ...address, via: { handle, isPrivate } });

test("a personal command is answered privately, and a button there replaces that answer", async () => {
  const { channel, inbox, member } = await running();
  member.command("status");
  const command = await inbox.nextMessage();
  expect(command).toMatchObject({ text: "/status", isNative: true });
  const choices = [{ id: "yes", label: "Yes" }];
  const id = await channel.send(via(command, true), { ...markdown("Sure?"), choices }, sending);
  member.press(await member.next(), "Yes");
  await channel.edits.edit(via(await inbox.next(), true), id, markdown("Done"), signal);
  expect(member.chat.sent).toMatchObject([{ text: "Done", buttons: [], onlyFor: member.id }]);
});

test("a private answer to a public command stays private", async () => {
  const { channel, inbox, member } = await running();
  member.command("agent", { text: "list" });
  await channel.send(via(await inbox.next(), true), markdown("secret"), sending);
  expect(member.chat.sent).toMatchObject([{ onlyFor: undefined }, { text: "secret", onlyFor: member.id }]);
});

test.each([true, false])("after the token lapses, an answer (private: %s) goes another way", async (isPrivate) => {
  const { fake, channel, inbox, ann, member } = await running();
  const interaction = member.command(isPrivate ? "status" : "agent");
  await fake.waitFor(() => interaction.response);
  interaction.createdMs -= 16 * 60_000;
  await channel.send(via(await inbox.next(), isPrivate), markdown("late"), sending);
  expect(fake.sent).toMatchObject([{ text: "late", chat: (isPrivate ? ann : member).chat.id }]);
});

test("a refused command ends in one private line", async () => {
  const { inbox, member } = await running();
  inbox.receipt = "refused";
  member.command("highlight");
  expect(await member.next("cannot use")).toMatchObject({ onlyFor: member.id });
});

test("a command is deferred while storing is slow, and told if it fails", async () => {
  const { fake, inbox, member } = await running({ timing: { deferWithinMs: 10 } });
  inbox.beforeAccept = async () => {
    await fake.waitFor(() => interaction.response);
    throw new Error("disk full");
  };
  const interaction = member.command("status");
  await member.next("could not save");
  expect(interaction.response.type).toBe(5);
});

test("an interaction's token reaches no event, error or log", async () => {
  const { fake, channel, inbox, logs, member } = await running();
  fake.fail("respond", { type: "drop", when: "after" });
  fake.fail("editAnswer", { type: "bad-gateway" });
  const { token } = member.command("status");
  const event = await inbox.next();
  const error = await failureOf(channel.send(via(event, true), markdown("hi"), sending));
  expect(logs.join()).toContain("first response");
  expect(JSON.stringify([event, error.stack, error.cause, logs])).not.toContain(token);
});

test("suggestions come from the inbox, 25 at most", async () => {
  const { inbox, member } = await running();
  inbox.completions = ["list", ...Array.from({ length: 30 }, (_, index) => `use ${index}`)];
  expect(await member.complete("agent", "use")).toEqual(inbox.completions.slice(1, 26));
});
