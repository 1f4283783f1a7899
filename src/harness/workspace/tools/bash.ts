import { z } from "zod";
import { defineTool } from "../../tools/define.ts";
import type { Shell } from "../shell.ts";

export const bash = defineTool<Shell>()({
  name: "bash",
  description:
    "Run a bash command in the workspace folder. There is no network. Only files in workspace and outputs outlast the call.",
  input: z.object({ command: z.string() }),
  run: ({ command }, shell, { signal }) => shell(command, signal),
});
