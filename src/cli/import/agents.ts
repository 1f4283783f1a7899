// Here an agent is a file of its own, so each is printed as a comment to save.
import { stringify } from "yaml";
import type { Channels } from "./channels.ts";
import { type Block, filled, type Section } from "./section.ts";

export function acpAgentFiles(listed: Section): string[] {
  const files = listed.keys.flatMap((name) => {
    const section = listed.section(name);
    const command = section.take("command");
    if (typeof command !== "string") return section.leaveOut("all of it. It names no command.") ?? [];
    const keys = filled({
      description: section.take("description") ?? name,
      kind: "acp",
      command: [command, section.take("args") ?? []].flat().map(String),
      env: section.take("env"),
    });
    section.finish();
    return [commented(name, { ...keys, network: [], mounts: [] })];
  });
  if (files.length > 0)
    listed.warn(
      "Save each as the comments say. They run in the sandbox: list their hosts in network, and their folders in mounts.",
    );
  return files;
}

/** The Gateway's lead agent, and each custom agent that a session names. */
export function gatewayAgentFiles({ gatewayUrl, assistants }: Channels, channels: Section): string[] {
  if (assistants.size > 0)
    channels.warn(`Sessions name the agents ${[...assistants].join(", ")}. Save each as the comments say.`);
  const common = filled({ kind: "deerflow", url: gatewayUrl, token: "$DEER_FLOW_INTERNAL_AUTH_TOKEN" });
  const custom = [...assistants].map((name) =>
    commented(name, { description: `DeerFlow's agent ${name}.`, ...common, assistant_id: name }),
  );
  return [...custom, commented("deerflow", { description: "DeerFlow's lead agent.", ...common })];
}

function commented(name: string, keys: Block): string {
  const folder = name.replace(/[^\p{L}\p{N}_-]+/gu, "-");
  const lines = stringify(keys, { lineWidth: 0 }).trimEnd().split("\n");
  return [`# Save as my-agents/${folder}/agent.yaml:`, ...lines.map((line) => `#   ${line}`), ""].join("\n");
}
