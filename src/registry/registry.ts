import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Logger } from "pino";
import { parseYaml } from "../config/yaml-file.ts";
import { type Agent, agentFile } from "./agent.ts";

export interface Registry {
  /** Sorted by name. */
  agents(): readonly Agent[];
  agent(name: string): Agent | undefined;
  /** Why each agent that is left out could not be loaded. They name paths, so they are for the operator. */
  problems(): readonly string[];
}

const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,63}$/u;

export function createRegistry({ agentDirs, log }: { agentDirs: readonly string[]; log: Logger }): Registry {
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
  const builtInDir = join(packageRoot(import.meta.dirname), "dist/agents");
  // The operator's come first, so that theirs is the one that stays.
  for (const parent of new Set([...agentDirs, builtInDir])) {
    for (const dir of attempt(() => agentFolders(parent))) {
      for (const agent of attempt(() => [readAgent(dir, parent === builtInDir)])) {
        const rival = found.get(agent.name) ?? [...found.values()].find((other) => sharesCommand(agent, other));
        if (rival === undefined) found.set(agent.name, agent);
        else if (!agent.builtIn) problems.push(clash(agent, rival));
      }
    }
  }
  for (const problem of problems) log.warn(`An agent is disabled. ${problem}`);

  const agents = [...found.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
  return { agents: () => agents, agent: (name) => found.get(name), problems: () => problems };
}

/** This file runs from src/registry, and from dist or dist/chunks once it is bundled. */
function packageRoot(dir: string): string {
  return existsSync(join(dir, "package.json")) || dirname(dir) === dir ? dir : packageRoot(dirname(dir));
}

function agentFolders(parent: string): string[] {
  if (!existsSync(parent)) return [];
  return readdirSync(parent)
    .filter((name) => !name.startsWith("."))
    .sort()
    .map((name) => join(parent, name))
    .filter((dir) => ["agent.yaml", "agent.yml"].some((file) => existsSync(join(dir, file))));
}

function readAgent(dir: string, builtIn: boolean): Agent {
  const name = basename(dir);
  const file = join(dir, "agent.yaml");
  if (!existsSync(file)) throw new Error(`${join(dir, "agent.yml")}: rename it to agent.yaml.`);
  if (!NAME.test(name)) throw new Error(`${dir}: rename the folder to at most 64 letters, digits, "-", "_" and ".".`);
  const keys = parseYaml(readFileSync(file), file, agentFile);
  return {
    name,
    description: keys.description,
    dir: realpathSync.native(dir),
    builtIn,
    command: keys.command,
    chatCommand: keys.chat_command,
    aliases: keys.aliases,
    accepts: keys.accepts,
    input: keys.input,
    limits: { timeoutSeconds: keys.limits.timeout_seconds, memoryMb: keys.limits.memory_mb },
  };
}

function sharesCommand(a: Agent, b: Agent): boolean {
  return a.chatCommand !== undefined && a.chatCommand === b.chatCommand;
}

function clash(agent: Agent, rival: Agent): string {
  const shared = agent.name === rival.name ? `the name ${agent.name}` : `the chat_command ${agent.chatCommand}`;
  return `${join(agent.dir, "agent.yaml")}: ${shared} is taken by ${rival.dir}. Change one of them.`;
}
