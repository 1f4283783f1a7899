import { expect, onTestFinished, test } from "vitest";
import { samplePdf } from "../../scripts/sample-pdf.ts";
import { FakeSlack } from "../fakes/slack.ts";
import { testBridge } from "../support/bridge.ts";

async function slackBridge(block: object = {}) {
  const slack = await FakeSlack.start();
  onTestFinished(() => slack.close());
  const [owner, user, general] = [slack.person("Olga"), slack.person("Uma"), slack.channel()];
  const settings = {
    channels: { slack: { ...slack.settings, owners: [owner.id], allowed_users: [user.id], ...block } },
  };
  const bridge = await testBridge(settings);
  await slack.drained();
  return { slack, owner, user, general, settings, bridge };
}

test("an owner lets a stranger in with a button", async () => {
  const { slack, owner } = await slackBridge();
  const stranger = slack.person("<!channel> *Sam*");
  stranger.say("hello");
  await stranger.next("pairing code");
  const request = await owner.next("<!channel> *Sam*");
  owner.press(request, "Approve");
  await stranger.next("approved");
  await slack.waitFor(() => request.text.startsWith("Approved"));
  expect(request).toMatchObject({ buttons: [], pings: false });
});

test('"*" admits members, and no guests', async () => {
  const { slack } = await slackBridge({ allowed_users: ["*"] });
  const people = [slack.person("Mia"), slack.person("Gus", { is_restricted: true })];
  for (const person of people) person.say("!status");
  expect((await people[0].next()).text).toContain("Thread:");
  expect((await people[1].next()).text).toContain("pairing code");
});

test.each(["direct", "channel"])("status and /new work in every form (%s)", async (place) => {
  const { slack, user, general } = await slackBridge();
  const person = place === "direct" ? user : user.in(general);
  person.say(`${slack.mention} /puppet say hi`);
  await person.next("hi");
  const threads = new Set();
  const forms = ["!status", " /status", `${slack.mention} /status`].map((text) => () => person.say(text));
  for (const ask of [...forms, () => person.command("/deer status")]) {
    ask();
    threads.add(/Thread: (\S+)/.exec((await person.next("Thread:")).text)[1]);
  }
  expect(threads.size).toBe(1);
  person.command("/new");
  expect((await person.next("fresh thread")).onlyFor).toBe(place === "direct" ? undefined : user.id);
  person.command("/deer status");
  expect((await person.next("Thread:")).text).not.toContain([...threads][0]);
  person.command("/deer");
  expect((await person.next()).text).toContain("!status");
});

test("a private confirmation is replaced by its outcome", async () => {
  const { slack, owner, general } = await slackBridge();
  const person = owner.in(general);
  person.say(`${slack.mention} /puppet say hi`);
  await person.next("hi");
  person.command("/deer delete");
  const question = await person.next("Erase");
  person.press(question, "Delete");
  await slack.waitFor(() => question.text.startsWith("Deleted"));
  expect(question).toMatchObject({ onlyFor: owner.id, buttons: [] });
});

test("someone else's PDF is highlighted in its thread, with follow-ups until another person speaks", async () => {
  const { slack, owner, user, general, bridge } = await slackBridge();
  const root = slack.person("Sam").in(general).sendDocument({ name: "agreement.pdf", bytes: samplePdf() });
  const person = user.in(general, root);
  person.say(`${slack.mention} highlight payment`);
  await person.next("payment: 5");
  person.say("highlight notice");
  await person.next("notice: 5");
  owner.in(general, root).say("thanks");
  person.say("highlight payment");
  await slack.drained();
  await bridge.settled();
  const results = slack.sent.filter(({ file }) => file?.name === "agreement-highlighted.pdf");
  expect(results.map(({ topic }) => topic)).toEqual([root.id, root.id]);
});

test("!stop ends a run, and its reaction goes", async () => {
  const { slack, user, general } = await slackBridge();
  const asked = user.in(general).say(`${slack.mention} /puppet sleep 20000`);
  await slack.waitFor(() => general.reactions.has(`${asked.id} eyes`));
  user.in(general, asked).say("!stop");
  expect(await user.in(general, asked).next("Stopped")).toMatchObject({ topic: asked.id });
  await slack.waitFor(() => general.reactions.size === 0);
});

test("the answer replaces its progress message", async () => {
  const { slack, user, general, bridge } = await slackBridge();
  user.in(general).say(`${slack.mention} /puppet progress half; sleep 2500; say done`);
  await general.next("done");
  await bridge.settled();
  expect(slack.sent).toMatchObject([{ text: "done", earlierTexts: [expect.stringContaining("half")] }]);
});

test("what was said while the bridge was down is answered once, in order", async () => {
  const { slack, user, general, settings, bridge } = await slackBridge();
  const root = user.in(general).say(`${slack.mention} /puppet say zero`);
  await general.next("zero");
  await bridge.settled();
  await bridge.stop();
  for (const word of ["one", "two"]) user.in(general, root).say(`!puppet say ${word}`);
  user.say("!puppet say direct");
  slack.world.sockets.forget();
  user.in(general, root).say("!puppet say three");
  const restarted = await testBridge(settings, bridge.dir);
  await Promise.all([general.next("three"), user.next("direct")]);
  await restarted.settled();
  const answers = general.sent.map(({ text }) => text).filter((text) => /^\w+$/.test(text));
  expect(answers).toEqual(["zero", "one", "two", "three"]);
});
