import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { type BridgeOptions, type Channel, type CustomTool, createBridge, type Inbox } from "../../src/index.ts";
import { FakeModel } from "../fakes/model.ts";
import { CHAT_AGENTS, tempDir } from "../support/bridge.ts";
import { call, lastText, toolNames } from "../support/lead.ts";
import { testDatabase } from "../support/postgres.ts";
import { writeConfig } from "../support/program.ts";

// Neither the tokens nor the .env of whoever runs the tests may reach a bridge.
function isolate() {
  const dir = tempDir();
  const cwd = vi.spyOn(process, "cwd").mockReturnValue(dir);
  for (const name of Object.keys(process.env)) if (/_TOKEN$|^DEERBRIDGE_/.test(name)) vi.stubEnv(name, "");
  onTestFinished(() => {
    cwd.mockRestore();
    vi.unstubAllEnvs();
  });
  return dir;
}

async function started(config = {}, options: BridgeOptions = {}) {
  const dir = isolate();
  const bridge = createBridge({ config: { ...testDatabase(dir), agent_dirs: [CHAT_AGENTS], ...config }, ...options });
  onTestFinished(() => bridge.stop());
  await bridge.start();
  return bridge;
}

async function withModel(options?: BridgeOptions) {
  const model = await FakeModel.start();
  onTestFinished(() => model.close());
  const models = [{ name: "main", provider: "openai-compatible", model: "m", base_url: model.url }];
  return { model, bridge: await started({ models }, options) };
}

const toolOf = (name: string, more: Partial<CustomTool> = {}): CustomTool => ({
  name,
  description: "For tests.",
  inputSchema: { type: "object" },
  run: async (_input, { sender }) => `${name} ran for ${sender.id}`,
  ...more,
});

it("answers with the agent's own Markdown, files and result", async () => {
  const answer = await (await started()).ask("/puppet write a.txt 3; say __1 * 2__ <b>");
  expect(answer).toMatchObject({ status: "success", text: "__1 * 2__ <b>", choices: [], result: { agent: "puppet" } });
  expect(answer.files).toEqual([{ name: "a.txt", mediaType: "text/plain", data: Buffer.from("xxx") }]);
});

it("answers a command, a failure and a question, each with its status", async () => {
  const bridge = await started();
  expect(await bridge.ask("/whoami")).toMatchObject({ status: "success", text: expect.stringContaining("local") });
  expect(await bridge.ask("/puppet crash")).toMatchObject({ status: "failed", result: { error: "sub_agent_failed" } });
  const { status, text, conversation } = await bridge.ask("/puppet ask Which?");
  expect([status, text]).toEqual(["needs_input", "Which?"]);
  expect((await bridge.ask("this", { conversation })).text).toBe("answer: this");
});

it("runs conversations side by side, and the requests of one in order", async () => {
  const { model, bridge } = await withModel();
  const held = new AbortController();
  model.respond((request) => ({
    text: `${request.messages.filter(({ role }) => role === "user").length} ${lastText(request).match(/#\w+/)}`,
    wait: lastText(request).includes("#a") ? once(held.signal, "abort") : undefined,
  }));
  const inTurn = ["#a", "#b", "#c"].map((text) => bridge.ask(text, { conversation: "one" }));
  const apart = await Promise.all(["#x", "#y"].map((text) => bridge.ask(text)));
  await vi.waitUntil(() => model.requests.length === 3, 30_000);
  held.abort();
  expect([...apart, ...(await Promise.all(inTurn))].map(({ text }) => text).join()).toBe("1 #x,1 #y,1 #a,2 #b,3 #c");
});

it("streams the text so far, and then the answer", async () => {
  const { model, bridge } = await withModel();
  model.reply({ chunks: ["One ", "two"], chunkDelayMs: 20 });
  const events = [];
  for await (const event of bridge.stream("count")) events.push(event);
  expect(events).toContainEqual({ type: "text", text: "One " });
  expect(events.at(-1)).toMatchObject({ type: "answer", answer: { text: "One two" } });
});

it("cancels the task when its stream is left or its signal aborts", async () => {
  const { model, bridge } = await withModel();
  const conversation = "one";
  model.reply({ text: "Well", stall: true }, { stall: true }, "Done");
  for await (const { type } of bridge.stream("first", { conversation })) if (type === "text") break;
  const abort = new AbortController();
  const second = bridge.ask("second", { conversation, signal: abort.signal });
  await vi.waitUntil(() => model.requests.length === 2, 30_000);
  abort.abort(new Error("Enough"));
  await expect(second).rejects.toThrow("Enough");
  expect((await bridge.ask("third", { conversation })).text).toBe("Done");
  await vi.waitUntil(() => model.abandoned === 2, 30_000);
});

it("rejects what is under way at a stop, and continues the thread after a new start", async () => {
  const { model, bridge } = await withModel();
  const conversation = "one";
  model.reply("Noted", { stall: true }, "Again");
  await bridge.ask("first", { conversation });
  const open = Promise.allSettled(["second", "third"].map((text) => bridge.ask(text, { conversation })));
  await vi.waitUntil(() => model.requests.length === 2, 30_000);
  await bridge.stop();
  expect(await open).toMatchObject(Array(2).fill({ reason: { message: "The bridge was stopped." } }));
  await expect(bridge.ask("hello")).rejects.toThrow("Call start() first.");
  await bridge.start();
  expect((await bridge.ask("fourth", { conversation })).text).toBe("Again");
  expect(JSON.stringify(model.requests[2]?.messages)).toContain("Noted");
});

it("runs a tool that needs approval once its button is pressed", async () => {
  const run = vi.fn(async () => "paid");
  const { model, bridge } = await withModel({ tools: [toolOf("pay", { needsApproval: true, run })] });
  model.reply(call("pay"), "All paid");
  const { status, choices, conversation } = await bridge.ask("Pay it");
  expect([status, run.mock.calls.length]).toEqual(["needs_input", 0]);
  expect(await bridge.ask(choices[0], { conversation })).toMatchObject({ status: "success", text: "All paid" });
  expect(lastText(model.requests[1])).toBe("paid");
});

it("admits to a custom channel, and to each tool, only those whom it lists", async () => {
  const sent = vi.fn(async () => "1");
  let inbox: Inbox | undefined;
  const channel: Channel = {
    async run(given, signal) {
      inbox = given;
      await once(signal, "abort");
    },
    fits: () => true,
    send: sent,
  };
  const { model } = await withModel({
    channels: [{ name: "desk", channel, allowed_users: ["desk:ann"] }],
    tools: [toolOf("for_owners"), toolOf("for_ann", { allowed_users: ["desk:ann"] })],
  });
  model.reply(call("for_ann"), "Done");
  const from = (id: string) => ({
    ...{ type: "message" as const, key: id, id, address: { chat: "group" }, sender: { id, name: id, isBot: false } },
    ...{ text: "Hello", isDirect: false, mentionsBot: true, attachments: [] },
  });
  await vi.waitUntil(() => inbox, 30_000);
  expect(await inbox?.accept([from("bob"), from("ann")])).toEqual(["refused", "accepted"]);
  await vi.waitUntil(() => sent.mock.calls.length > 0, 30_000);
  expect(toolNames(model.requests[0]).filter((name) => name.startsWith("for_"))).toEqual(["for_ann"]);
  expect(lastText(model.requests[1])).toBe("for_ann ran for desk:ann");
});

it("says so to each request past the limit", async () => {
  const bridge = await started({ limits: { messages_per_minute: 1 } });
  const answers = await Promise.all([1, 2, 3].map(() => bridge.ask("/whoami")));
  const refused = answers.filter(({ status }) => status === "failed");
  expect(refused.map(({ text }) => text)).toEqual(Array(2).fill(expect.stringContaining("in a minute")));
});

it("reads a config file, takes no signals, and lets a refused start be repeated", async () => {
  const dir = isolate();
  const handlers = () => ["SIGINT", "SIGTERM", "unhandledRejection"].map((name) => process.listenerCount(name));
  const before = handlers();
  const bridge = createBridge({ config: "config.yaml" });
  onTestFinished(() => bridge.stop());
  await expect(bridge.start()).rejects.toThrow("There is no such file.");
  writeConfig(dir, { agent_dirs: [CHAT_AGENTS] });
  writeFileSync(join(dir, "a.txt"), "text");
  await bridge.start();
  expect((await bridge.ask("/puppet files", { files: [join(dir, "a.txt")] })).text).toBe("files: a.txt");
  expect(handlers()).toEqual(before);
});

it("enables no channel that a config object leaves out", async () => {
  isolate();
  // Half of Slack's tokens, which a config file would refuse.
  vi.stubEnv("SLACK_BOT_TOKEN", "xoxb-of-the-program");
  await expect(createBridge().start()).rejects.toThrow("SLACK_APP_TOKEN");
  const bridge = createBridge({ config: {} });
  onTestFinished(() => bridge.stop());
  await expect(bridge.start()).resolves.toBeUndefined();
});

const channel = { run() {}, fits() {}, send() {} };
it.each([
  [{ config: { state_dri: "x" } }, "config: state_dri: Unknown key. Did you mean state_dir?"],
  [{ tool: [] }, "createBridge: tool: Unknown key. Did you mean tools?"],
  [{ tools: [toolOf("a b")] }, "tools[0].name: Expected up to 64"],
  [{ tools: [toolOf("a"), toolOf("a")] }, "tools: Two have the same name."],
  [{ channels: [{ name: "slack", channel }] }, "A built-in channel has this name."],
  [{ channels: [{ name: "desk", channel: {} }] }, "channels[0].channel.run: Expected a function."],
  [{ channels: [{ name: "desk", channel, owners: ["*"] }] }, 'Only allowed_users takes "*".'],
])("names the mistake in %j", async (options, message) => {
  isolate();
  await expect(createBridge(options).start()).rejects.toThrow(message);
});

it("names the mistake in a request", async () => {
  const bridge = await started();
  await expect(bridge.ask(" ")).rejects.toThrow("Give a text or a file");
  await expect(bridge.ask(undefined)).rejects.toThrow("Expected a text");
  await expect(bridge.ask("a", { file: "a.pdf" })).rejects.toThrow("Did you mean files?");
  const events = bridge.stream("a", { files: ["gone.pdf"] })[Symbol.asyncIterator]();
  await expect(events.next()).rejects.toThrow("gone.pdf: There is no such file.");
});
