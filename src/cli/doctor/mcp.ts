import type { McpServerConfig } from "../../config/mcp.ts";
import type { Finding } from "../../contract/platform.ts";
import { Tokens } from "../../harness/mcp/oauth.ts";
import { TIMING } from "../../harness/mcp/server.ts";
import { QUIET, reasonOf, scrub } from "./check.ts";

const CONNECT_MS = 30_000;

/** Connects, lists the tools and leaves. It calls none. */
export async function checkMcpServer(settings: McpServerConfig): Promise<Finding> {
  const oauth = settings.transport === "stdio" ? undefined : settings.oauth;
  if (oauth?.grant_type === "refresh_token") {
    const text = "It is not checked: a refresh token may work only once, and the bridge needs it.";
    return { status: "warning", text, remedy: 'Look for "the MCP server is connected" in the log of `start`.' };
  }
  const { Connection } = await import("../../harness/mcp/connection.ts");
  const tokens = oauth && new Tokens(oauth);
  const listed = new AbortController();
  let toolCount = 0;
  const connection = new Connection({
    settings,
    tokens,
    timing: { ...TIMING, connectMs: CONNECT_MS },
    log: QUIET,
    onTools(tools) {
      toolCount = tools.length;
      listed.abort();
    },
  });
  const cause = await connection.run(listed.signal);
  await connection.close();
  if (listed.signal.aborted) return { status: "ok", text: `It answers. Tools: ${toolCount}.` };
  const reasons = [cause, cause instanceof Error ? cause.cause : undefined].filter(Boolean).map(reasonOf);
  return {
    status: "failure",
    text: "It did not list its tools.",
    detail: scrub(reasons.join(": "), tokens?.secrets ?? []),
    remedy:
      settings.transport === "stdio"
        ? "Run its command by hand. It gets only PATH, HOME and its own `env`, and `npx` may need time for a download."
        : "Check its `url`, `transport`, `headers` and `oauth`, and that it is running.",
  };
}
