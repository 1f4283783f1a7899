import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Logger } from "pino";
import { say } from "../messages/en.ts";
import { packageRoot } from "../shared/package-root.ts";
import type { Agent, LlmAgent } from "./agent.ts";
import { readAgent } from "./agent-file.ts";
import { LEAD_AGENT } from "./calls.ts";
import type { Skill } from "./skills/skills.ts";

export interface Registry {
  /** Sorted by name. */
  agents(): readonly Agent[];
  agent(name: string): Agent | undefined;
  skills(): readonly Skill[];
  /** Why each agent that is left out could not be loaded. They name paths, so they are for the operator. */
  problems(): readonly string[];
}

export interface RegistryOptions {
  readonly agentDirs: readonly string[];
  /** The names of the configured models. With none, there is no lead agent. */
  readonly models?: readonly string[];
  readonly skills?: () => readonly Skill[];
  readonly log: Logger;
}

const LEAD: LlmAgent = {
  kind: "llm",
  name: LEAD_AGENT,
  description: say.agent.lead,
  builtIn: true,
  aliases: [],
  accepts: [],
  allowedUsers: ["*"],
  approval: "allow",
};

export function createRegistry({ agentDirs, models = [], skills = () => [], log }: RegistryOptions): Registry {
  const problems: string[] = [];
  const attempt = <T>(read: () => T[]): T[] => {
    try {
      return read();
    } catch (error) {
      problems.push((error as Error).message);
      return [];
    }
  };

  const found = new Map<string, Agent>();
  const builtInDir = join(packageRoot(), "dist/agents");
  // The operator's come first, so that theirs is the one that stays.
  for (const parent of new Set([...agentDirs, builtInDir])) {
    for (const dir of attempt(() => agentFolders(parent))) {
      for (const agent of attempt(() => [withKnownModel(readAgent(dir, parent === builtInDir), dir, models)])) {
        const rival = found.get(agent.name) ?? [...found.values()].find((other) => sharesCommand(agent, other));
        if (rival === undefined) found.set(agent.name, agent);
        else if (!agent.builtIn) problems.push(clash(dir, agent, rival));
      }
    }
  }
  if (models.length > 0 && !found.has(LEAD_AGENT)) found.set(LEAD_AGENT, LEAD);
  for (const problem of problems) log.warn(`An agent is disabled. ${problem}`);

  const agents = [...found.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
  return { agents: () => agents, agent: (name) => found.get(name), skills, problems: () => problems };
}

function agentFolders(parent: string): string[] {
  if (!existsSync(parent)) return [];
  return readdirSync(parent)
    .filter((name) => !name.startsWith("."))
    .sort()
    .map((name) => join(parent, name))
    .filter((dir) => ["agent.yaml", "agent.yml"].some((file) => existsSync(join(dir, file))));
}

function sharesCommand(a: Agent, b: Agent): boolean {
  return a.chatCommand !== undefined && a.chatCommand === b.chatCommand;
}

function withKnownModel(agent: Agent, dir: string, models: readonly string[]): Agent {
  if (agent.kind !== "llm" || (agent.model === undefined ? models.length > 0 : models.includes(agent.model)))
    return agent;
  throw new Error(
    `${join(dir, "agent.yaml")}: it needs ${agent.model ? `the model ${agent.model}` : "a model"} in the config's models.`,
  );
}

function clash(dir: string, agent: Agent, rival: Agent): string {
  const shared = agent.name === rival.name ? `the name ${agent.name}` : `the chat_command ${agent.chatCommand}`;
  return `${join(dir, "agent.yaml")}: ${shared} is taken by ${rival.kind === "process" ? rival.dir : rival.name}. Change one of them.`;
}
