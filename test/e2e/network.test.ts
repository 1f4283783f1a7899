import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { telegramBridge, tempDir } from "../support/bridge.ts";
import { call, lastText, leadBridge } from "../support/lead.ts";
import { needPrograms } from "../support/programs.ts";

async function site() {
  const server = createServer((_request, response) => response.end('{"text": "Sunny"}'));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `127.0.0.1:${server.address().port}`;
}

test("an agent reaches the host that it lists, and the owner learns which one it lacks", async (context) => {
  needPrograms(context, "curl");
  const [dir, host] = [tempDir(), await site()];
  for (const [name, network] of Object.entries({ exact: [host], loose: ["127.0.0.1"] })) {
    mkdirSync(join(dir, name));
    const agent = { description: "Weather.", command: ["curl", "-fs", `http://${host}/`], chat_command: name, network };
    writeFileSync(join(dir, name, "agent.yaml"), JSON.stringify(agent));
  }
  const { owner, user } = await telegramBridge({}, { agent_dirs: [dir] });
  user.say("/exact");
  await user.next("Sunny");
  user.say("/loose");
  expect((await user.next("does not allow")).text).not.toContain(host);
  owner.say("/loose");
  expect((await owner.next("does not allow")).text).toContain(host);
});

test("the model's bash reaches sandbox.network, and the model is told the list", async (context) => {
  needPrograms(context, "curl");
  const [listed, other] = [await site(), await site()];
  const { model, user } = await leadBridge({ sandbox: { network: [listed] } });
  model.reply(call("bash", { command: `curl -s http://${listed}/; curl -sp http://${other}/` }), "Fetched.");
  user.say("weather?");
  await user.next("Fetched.");
  expect(JSON.stringify(model.requests[0].tools)).toContain(`reaches only ${listed}`);
  expect(lastText(model.requests[1])).toMatch(new RegExp(`Sunny.*${other} is not on`, "s"));
});
