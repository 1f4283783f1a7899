import { expect, test } from "vitest";
import { testBridge } from "../support/bridge.ts";
import { lastText, leadBridge } from "../support/lead.ts";

const verdict = (blocker) => JSON.stringify({ met: blocker === undefined, blocker, reason: "Two are left." });
const NOT_YET = verdict("goal_not_met_yet");
const runsOf = (model) => model.requests.filter((request) => request.tools);

test("work goes on until the goal is met, which clears it, and the checks' tokens count", async () => {
  const { model, user } = await leadBridge();
  const tokens = { input: 90, output: 10 };
  model.reply(...["First.", NOT_YET, "Second.", `\`\`\`json\n${verdict()}\n\`\`\``].map((text) => ({ text, tokens })));
  user.say("/goal all tests pass");
  await user.next("Goal met");
  expect(user.chat.sent.map((sent) => sent.text)).toEqual([
    "🎯 Goal set: all tests pass",
    "First.",
    "Second.",
    "🎯 Goal met: all tests pass",
  ]);
  expect(lastText(model.requests[2])).toMatch(/Two are left[\s\S]*all tests pass/);
  user.say("/goal");
  user.say("/status");
  await user.next("no goal");
  await user.next("400 in this thread");
});

test.for([
  ["8 continuations", (count) => `Step ${count}`, NOT_YET, 9, "8 times"],
  ["two runs with no progress", () => "The same", NOT_YET, 2, "no progress"],
  ["any other blocker", () => "Hm", verdict("needs_user_input"), 1, "need something from you"],
  ["a verdict that cannot be read", () => "Hm", "yes!", 1, "missing_evidence"],
  ["a failed run", () => ({ status: 401 }), NOT_YET, 1, "run_failed"],
])("work stops after %s, and says why", async ([, work, judged, runs, why]) => {
  const { model, user, bridge } = await leadBridge();
  model.respond((request) => (request.tools ? work(model.requests.length) : judged));
  user.say("/goal finish");
  await user.next(why);
  await bridge.settled();
  expect(runsOf(model)).toHaveLength(runs);
});

test("the person's own message comes before the next continuation, and /stop ends the work but keeps the goal", async () => {
  const { telegram, model, user, bridge } = await leadBridge();
  const queued = telegram.waitFor(() => user.chat.sent.some((sent) => sent.text.includes("Queued: 1")));
  model.reply("First.", { text: NOT_YET, wait: queued }, "Mine.", NOT_YET, { stall: true });
  user.say("/goal finish");
  await model.waitFor((requests) => requests.length === 2);
  user.say("my question");
  user.say("/status");
  await model.waitFor((requests) => requests.length === 5);
  expect(lastText(model.requests[2])).toBe("my question");
  user.say("/stop");
  user.say("/goal");
  await user.next(/Goal: finish\nLatest check: Two are left/);
  await bridge.settled();
  user.say("/goal clear");
  user.say("hello");
  await user.next("hello");
  await bridge.settled();
  expect(model.requests).toHaveLength(6);
});

test("a goal survives a restart", async () => {
  const { model, user, bridge, settings } = await leadBridge();
  model.reply("First.", { stall: true }, NOT_YET, "Second.", verdict());
  user.say("/goal finish");
  await model.waitFor((requests) => requests.length === 2);
  await bridge.stop();
  await testBridge(settings, bridge.dir);
  await user.next("Goal met");
  expect(runsOf(model)).toHaveLength(2);
});

test("a goal that is replaced during its check is worked on no more", async () => {
  const { telegram, model, user, bridge } = await leadBridge();
  const replaced = telegram.waitFor(() => user.chat.sent.some((sent) => sent.text.includes("Goal set: new")));
  model.reply("First.", { text: NOT_YET, wait: replaced }, "Second.", verdict());
  user.say("/goal old");
  await model.waitFor((requests) => requests.length === 2);
  user.say("/goal new");
  await user.next("Goal met: new");
  await bridge.settled();
  expect(runsOf(model)).toHaveLength(2);
});

test("/new ends the work after the current run, and says so", async () => {
  const { telegram, model, user, bridge } = await leadBridge();
  const left = telegram.waitFor(() => user.chat.sent.some((sent) => sent.text.includes("no goal")));
  model.reply({ text: "First.", wait: left });
  for (const text of ["/goal finish", "/new", "/goal"]) user.say(text);
  await user.next("earlier thread's goal");
  await bridge.settled();
  expect(model.requests).toHaveLength(1);
});
