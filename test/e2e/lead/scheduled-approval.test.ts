import { expect, test } from "vitest";
import { call, folderOf, lastText, leadBridge } from "../../support/lead.ts";

test("a model cannot skip an approval by scheduling the agent's command, which the person can", async () => {
  const yaml = "description: Deploys.\ncommand: [echo, done]\nprotocol: text\nchat_command: deploy\napproval: ask";
  const { model, user } = await leadBridge({ agent_dirs: [folderOf({ "deploy/agent.yaml": yaml })] });
  user.say("/schedule in 5h /deploy staging");
  await user.next("/deploy staging");
  for (const input of [
    { action: "create", prompt: "/deploy production", run_at: "in 1h" },
    { action: "update", id: 1, prompt: "/deploy production" },
    { action: "run", id: 1 },
  ]) {
    model.reply(call("schedule_task", input), "Tried.");
    user.say("go on");
    await user.next("Tried.");
    expect(lastText(model.requests.at(-1))).toContain("deploy needs approval");
  }
});
