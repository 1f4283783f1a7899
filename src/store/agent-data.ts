// Where agents with `persist` keep their folders. The paths are relative to the state folder.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

const DATA = "data";

/** A number is a conversation's id. `terminal` serves `agent run`, which has no conversation. */
export function dataPath(agent: string, scope: number | "shared" | "terminal"): string {
  return join(DATA, agent, typeof scope === "number" ? `conversation-${scope}` : scope);
}

/** What any agent, a removed one too, keeps for these conversations. */
export function dataPathsOf(stateDir: string, conversationIds: readonly number[]): string[] {
  const agents = existsSync(join(stateDir, DATA)) ? readdirSync(join(stateDir, DATA)) : [];
  return agents
    .flatMap((agent) => conversationIds.map((id) => dataPath(agent, id)))
    .filter((path) => existsSync(join(stateDir, path)));
}
