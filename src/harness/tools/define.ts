import { z } from "zod";
import { type Tool, type ToolCall, ToolError, type ToolResult } from "../../contract/tool.ts";

interface Definition<Input extends z.ZodObject, Context> {
  readonly name: string;
  readonly description: string;
  readonly input: Input;
  run(input: z.output<Input>, context: Context, call: ToolCall): Promise<ToolResult>;
}

/** A tool with checked input. Its schema is made once; the function returned binds it to one run's context. */
export function defineTool<Context>() {
  return <Input extends z.ZodObject>(definition: Definition<Input, Context>): ((context: Context) => Tool) => {
    const { name, description, input, run } = definition;
    const { $schema: _, ...inputSchema } = z.toJSONSchema(input, { io: "input" });
    return (context) => ({
      name,
      description,
      inputSchema,
      async run(given, call) {
        const checked = input.safeParse(given);
        if (!checked.success) throw new ToolError(`Wrong arguments.\n${z.prettifyError(checked.error)}`);
        return run(checked.data, context, call);
      },
    });
  };
}
