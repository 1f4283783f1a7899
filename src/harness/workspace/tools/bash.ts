import { z } from "zod";
import type { Tool } from "../../../contract/tool.ts";
import { defineTool } from "../../tools/define.ts";
import type { Shell } from "../shell.ts";

const bind = defineTool<Shell>()({
  name: "bash",
  description: "Run a bash command in the workspace folder. Only files in workspace and outputs outlast the call.",
  input: z.object({ command: z.string() }),
  run: ({ command }, shell, { signal }) => shell(command, signal),
});

export function bash(shell: Shell, hosts: readonly string[] = []): Tool {
  const tool = bind(shell);
  const network =
    hosts.length === 0 ? "There is no network." : `The network reaches only ${hosts.join(", ")}, through $https_proxy.`;
  return { ...tool, description: `${tool.description} ${network}` };
}
