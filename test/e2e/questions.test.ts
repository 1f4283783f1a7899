import { afterEach, expect, test, vi } from "vitest";
import { telegramBridge } from "../support/bridge.ts";

afterEach(() => void vi.useRealTimers());
const later = (minutes) => vi.setSystemTime(Date.now() + minutes * 60_000);

test("an answer typed ahead of its question is matched when its turn comes", async () => {
  const { user } = await telegramBridge();
  user.say("/puppet sleep 200; ask Which?");
  user.say("this one");
  await user.next("Which?");
  expect((await user.next(/answer|what I can do/)).text).toBe("answer: this one");
});

test("only the person who was asked can answer, and a quote is no answer", async () => {
  const { telegram, owner, user } = await telegramBridge();
  const group = telegram.group();
  user.in(group).say("/puppet ask Which?");
  const question = await group.next("Which?");
  const other = owner.in(group).say("mine", { replyTo: question });
  await group.next("what I can do");
  user.in(group).say(`${telegram.mention} hers`, { replyTo: other });
  expect((await group.next(/answer:/)).text).toBe("answer: hers");
});

test.for([
  ["15 minutes", () => later(16)],
  ["a command", (user) => user.say("/puppet say other")],
  ["a new file", (user) => user.sendDocument({ name: "a.txt", bytes: Buffer.from("a") })],
  ["/stop", (user) => user.say("/stop")],
])("a question lapses after %s", async ([, lapse]) => {
  const { user } = await telegramBridge();
  user.say("/puppet ask Which?");
  await user.next("Which?");
  lapse(user);
  user.say("кукла late");
  expect((await user.next(/late/)).text).toBe("echo: late");
});

test("a secret that comes too late is discarded with a notice, and /retry asks again", async () => {
  const { user, bridge } = await telegramBridge();
  user.say("/puppet secret Password?");
  await user.next("Password?");
  later(16);
  user.say("hunter-two");
  await user.next("discarded");
  vi.useRealTimers();
  await expect.poll(() => bridge.stores("hunter-two")).toBe(false);
  user.say("/retry");
  await user.next("Password?");
  user.say("puppet 123");
  expect((await user.next(/secret/)).text).toBe("secret of 10 characters");
});

test("a secret is never asked for in a group", async () => {
  const { telegram, user } = await telegramBridge();
  const group = telegram.group();
  user.in(group).say("/puppet secret Password?");
  const refusal = await group.next("direct chat");
  user.in(group).say("puppet anyway", { replyTo: refusal });
  expect((await group.next(/echo|secret/)).text).toBe("echo: anyway");
});

test.for([
  ["/new", (user) => user.say("/new")],
  ["a command", (user) => user.say("/puppet say other")],
  ["a new file", (user) => user.sendDocument({ name: "a.txt", bytes: Buffer.from("a") })],
])("a secret typed after %s is discarded, not routed", async ([, lapse]) => {
  const { user, bridge } = await telegramBridge();
  user.say("/puppet secret Password?");
  await user.next("Password?");
  lapse(user);
  user.say("puppet hunter-two");
  await user.next("discarded");
  await expect.poll(() => bridge.stores("hunter-two")).toBe(false);
});

test("a secret may look like a mistyped command, and a reply to it does not bring it back", async () => {
  const { user } = await telegramBridge();
  user.say("/puppet secret Password?");
  await user.next("Password?");
  const secret = user.say("!newt");
  await user.next("secret of 5");
  user.say("/puppet quotes", { replyTo: secret });
  expect((await user.next("quotes")).text).toBe("quotes:");
});
