import { z } from "zod";
import type { Todo } from "../../contract/run.ts";
import { defineTool } from "./define.ts";

export const writeTodos = defineTool<(todos: readonly Todo[]) => void>()({
  name: "write_todos",
  description: "Shows the person your plan for a task of many steps. Send the whole list each time.",
  input: z.object({
    todos: z.array(z.object({ content: z.string(), status: z.enum(["pending", "in_progress", "completed"]) })).max(30),
  }),
  async run({ todos }, show) {
    show(todos);
    return `The plan has ${todos.filter((todo) => todo.status !== "completed").length} open items.`;
  },
});
