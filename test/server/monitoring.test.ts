import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "../fakes/server.ts";
import { tempDir } from "../support/bridge.ts";
import { HTTP, httpBridge, modelSetting, saying, TOKEN } from "../support/http.ts";
import { call, folderOf } from "../support/lead.ts";
import { launch, writeConfig } from "../support/program.ts";
import { needPrograms } from "../support/programs.ts";

const ALERTS = join(import.meta.dirname, "../../deploy/alerts.yml");

test("metrics count runs, deliveries and tokens, and take no label from an agent", async () => {
  const { model, models } = await modelSetting();
  const agents = folderOf({
    "odd/agent.yaml": "description: Fails.\ncommand: [node, main.mjs]\n",
    "odd/main.mjs": 'console.log(JSON.stringify({ status: "failed", error: "code-8361", detail: "No." }));',
  });
  const { client, ask, newThread, request, bridge } = await httpBridge({ models, agent_dirs: [agents] });
  model.reply({ text: "Hello.", tokens: { input: 30, output: 4 } });
  await ask(await newThread(), "hi");
  await expect(client.runs.wait(null, "odd", saying("go"))).rejects.toThrow("code-8361");
  await bridge.settled();
  const text = await (await request("GET", "/metrics")).text();
  expect(text.split("\n")).toEqual(
    expect.arrayContaining([
      'deerbridge_run_duration_seconds_count{agent="lead_agent"} 1',
      'deerbridge_run_errors_total{agent="odd",reason="agent_error"} 1',
      'deerbridge_deliveries_total{channel="web",outcome="sent"} 2',
      'deerbridge_tokens_today{model="main",direction="input"} 30',
      "deerbridge_queue_depth 0",
    ]),
  );
  expect(text).not.toContain("code-8361");
  for (const [name] of readFileSync(ALERTS, "utf8").matchAll(/deerbridge_\w+/g)) expect(text).toContain(`\n${name}`);
});

test("promtool accepts the metrics and the rules, and the rules fire", async (context) => {
  needPrograms(context, "promtool");
  const { request } = await httpBridge();
  execFileSync("promtool", ["check", "metrics"], { input: await (await request("GET", "/metrics")).text() });
  expect(String(execFileSync("promtool", ["check", "rules", ALERTS]))).toContain("SUCCESS");
  const cases = join(import.meta.dirname, "alerts.test.yml");
  expect(String(execFileSync("promtool", ["test", "rules", cases]))).toContain("SUCCESS");
});

/** The values of one length-prefixed field in a protobuf message. */
function fieldOf(message: Buffer, wanted: number): Buffer[] {
  let at = 0;
  const varint = (): number => {
    const byte = message.readUInt8(at++);
    return byte < 128 ? byte : byte - 128 + 128 * varint();
  };
  const values = [];
  while (at < message.length) {
    const tag = varint();
    if (tag % 8 === 0) varint();
    const length = tag % 8 === 2 ? varint() : ({ 1: 8, 5: 4 }[tag % 8] ?? 0);
    if (tag >> 3 === wanted) values.push(message.subarray(at, at + length));
    at += length;
  }
  return values;
}

test("a collector gets a task's trace, under the response's id and with no text", async () => {
  const received: { body: Buffer; authorization?: string }[] = [];
  const collector = await listen(({ headers: { authorization } }, body, response) => {
    received.push({ body, authorization });
    response.end();
  });
  onTestFinished(() => collector.close());
  const { model, models } = await modelSetting();
  model.reply(call("remember", { fact: "Keeps a zebra" }), "A zebra, noted.");
  const dir = tempDir();
  writeConfig(dir, { http: HTTP, models });
  writeFileSync(join(dir, ".env"), "OTEL_EXPORTER_OTLP_HEADERS=Authorization=Basic%20abcdefgh12\n");
  const program = launch(dir, ["start"], { env: { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url } });
  onTestFinished(async () => void (await program.stop()));
  const [url] = await program.printed(/http:\/\/127\.0\.0\.1:\d+/);
  const response = await fetch(`${url}/api/langgraph/runs/wait`, {
    method: "POST",
    headers: { Authorization: `Bearer ${TOKEN}` },
    body: JSON.stringify(saying("I keep a zebra")),
  });
  expect(await response.text()).toContain("A zebra, noted.");
  await program.stop();

  const exported = Buffer.concat(received.map(({ body }) => body));
  const spans = [1, 2, 2]
    .reduce((messages: Buffer[], field) => messages.flatMap((message) => fieldOf(message, field)), [exported])
    .map((span) => {
      const [trace, id, parent] = [1, 2, 4].map((field) => fieldOf(span, field)[0]?.toString("hex"));
      return { trace, id, parent, name: String(fieldOf(span, 5)), attributes: String(fieldOf(span, 9)) };
    });
  const trace = response.headers.get("X-Trace-Id");
  const child = { trace, parent: spans.at(-1)?.id };
  expect(spans).toMatchObject([
    { ...child, name: "chat main-model", attributes: expect.stringContaining("gen_ai.usage.input_tokens") },
    { ...child, name: "execute_tool remember", attributes: expect.stringContaining("gen_ai.tool.name") },
    { ...child, name: "chat main-model" },
    { trace, parent: undefined, name: "invoke_agent lead_agent" },
  ]);
  expect(String(exported)).not.toContain("zebra");
  expect(received[0]?.authorization).toBe("Basic abcdefgh12");
});
