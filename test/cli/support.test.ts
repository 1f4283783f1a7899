import { mkdirSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listen, sendJson } from "../fakes/server.ts";
import { tempDir } from "../support/bridge.ts";
import { run } from "../support/program.ts";

/** Everything planted holds one of these, so that a part of a secret is found too. */
const PLANTED = /hush|aHVzaA|8675309/i;

async function bundleOf(files: Record<string, string>) {
  const dir = join(realpathSync(tempDir()), "hush-home");
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(join(dir, name, ".."), { recursive: true });
    writeFileSync(join(dir, name), text);
  }
  const before = readdirSync(dir);
  const { code, stdout, stderr } = await run(dir, ["support-bundle"], { env: { UNRELATED: "hush-shell" } });
  const path = stdout.trim();
  expect([code, stderr]).toEqual([0, ""]);
  expect(readdirSync(dir).filter((name) => !before.includes(name))).toEqual([basename(path)]);
  expect(statSync(path).mode & 0o777).toBe(0o600);
  const text = readFileSync(path, "utf8");
  expect(text).not.toMatch(PLANTED);
  return { dir, bundle: JSON.parse(text) };
}

test("a bundle holds no secret, wherever it is planted and whoever repeats it", async () => {
  const echo = await listen(({ url, headers }, _body, response) => {
    const said = `hush-said ${btoa("hush")} ${url} ${headers.authorization} ${headers["x-tenant"]}`;
    sendJson(response, 400, { ok: false, error_code: 400, description: said, message: said, error: { message: said } });
  });
  onTestFinished(() => echo.close());
  const { dir, bundle } = await bundleOf({
    ".env": "# hush-comment\nTELEGRAM_BOT_TOKEN=8675309:hush-telegram\nMODEL_KEY=hush-model-key\nOTHER=hush-other",
    "state/threads/1/uploads/hush.txt": "hush-file",
    "my-agents/mine/agent.yaml": "description: hush\ncommand: [hush-program, --key, hush-arg]",
    "my-agents/with-env/agent.yaml": "description: A\ncommand: [node, hush.js]\nenv: { HUSH: hush-env }",
    "my-agents/broken/agent.yaml": "hush: [hush",
    "config.yaml": `
# hush-comment
database_url: postgres://hush-user:hush-password@127.0.0.1:${new URL(echo.url).port}/hush?password=hush-query
agent_dirs: [./my-agents, ./hush-agents]
models:
  - { name: main, provider: openai-compatible, model: qwen3, base_url: "${echo.url}/hush-path?key=hush-query",
      api_key: $MODEL_KEY, provider_options: { hush: { nested: hush-option } } }
  - { provider: anthropic, model: $MODEL_KEY, base_url: "${echo.url}", api_key: hush }
transcription: { model: whisper-1, base_url: "https://hush.example/v1", api_key: hush-voice }
web_search: { provider: searxng, base_url: "https://hush.example/?token=hush", api_key: hush-search }
http: { host: hush.example, token: hush-http-token-of-a-good-length-1, metrics_token: hush-metrics-token-of-a-good-length }
sandbox: { network: [hush.example] }
channels:
  telegram:
    api_url: ${echo.url.replace("//", "//hush:hush-password@")}
    owners: [8675309]
    allowed_users: [18675309]
    allowed_chats: [-8675309]
    session: { users: { "8675309": { model: main } } }
  slack: { bot_token: xoxb-hush, app_token: xapp-hush, api_url: "${echo.url}/hush/", owners: [UHUSH] }
  discord: { bot_token: hush-discord, api_url: "${echo.url}/hush", allowed_guilds: [8675309], allowed_roles: [8675309] }
mcp_servers:
  local:
    command: ${process.execPath}
    args: [-e, "console.error(process.argv, process.env.HUSH)", hush-arg]
    env: { HUSH: hush-env }
    allowed_users: ["telegram:8675309"]
  missing: { command: hush-command }
  remote: { url: "${echo.url}/hush-path?q=hush", headers: { x-tenant: hush, hush: "1" } }
  signed:
    url: ${echo.url}
    oauth: { token_url: "${echo.url}/hush", client_id: hush-id, client_secret: hush-secret, scope: hush }
`,
  });
  expect(bundle.versions).toMatchObject({
    node: process.versions.node,
    packages: { grammy: expect.stringMatching(/^1/) },
  });
  expect(bundle.findings).toContainEqual(
    expect.objectContaining({ subject: "model", name: "main", status: "failure" }),
  );
  expect(bundle.config).toMatchObject({
    database: "postgres",
    models: [{ model: "qwen3", host: "(this machine)", has_api_key: true }, { model: "[secret]" }],
    channels: [{ name: "telegram", owners: 1 }, { name: "slack" }, { name: "discord", allowed_guilds: 1 }],
  });

  // The operator does see what the servers said, less the secrets that the config holds.
  const { stdout } = await run(dir, ["doctor"]);
  expect(stdout).toContain("hush-said");
  expect(stdout).not.toMatch(/hush-(telegram|model-key|discord|secret)|xoxb-hush/);
});

test.each([
  { "config.yaml": '\napi_key: "hush\n  hush: [' },
  { "config.yaml": "\nhush: 1" },
  { "config.yaml": "\ndatabase_url: $HUSH_NAME" },
  {
    "config.yaml":
      "\nchannels: { telegram: { bot_token: '1:hush', session: { users: { 8675309: { model: hush } } } } }",
  },
  { ".env": '\nHUSH_KEY="hush' },
])("a bundle of the broken %j gives only the line", async (files) => {
  const { bundle } = await bundleOf(files);
  expect(bundle.config).toBeNull();
  expect(bundle.findings[0]).toMatchObject({ status: "failure", text: expect.stringMatching(/line \d/) });
});
