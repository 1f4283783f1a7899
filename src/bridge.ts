// The one place that wires channels and parts together.

import { join } from "node:path";
import type { Logger } from "pino";
import { platforms } from "../channels/platforms.ts";
import { ConfigError } from "./config/error.ts";
import type { ChannelConfig, Config } from "./config/schema.ts";
import type { Channel } from "./contract/channel.ts";
import { Outbox } from "./delivery/outbox.ts";
import { admit, type Gate } from "./intake/access.ts";
import { Connection } from "./intake/connection.ts";
import { FloodMeter } from "./intake/flood.ts";
import { LEAD_AGENT } from "./registry/calls.ts";
import { createRegistry, type Registry } from "./registry/registry.ts";
import { createSkills } from "./registry/skills/skills.ts";
import type { RunAgent } from "./runners/context.ts";
import { createRunner } from "./runners/run-agent.ts";
import { createSandbox, type Sandbox } from "./sandbox/sandbox.ts";
import { Scheduler } from "./scheduler/scheduler.ts";
import { noticeWaiting } from "./scheduler/waiting-notice.ts";
import { runClock } from "./schedules/clock.ts";
import type { FiringParts } from "./schedules/fire.ts";
import { createPlanner } from "./schedules/planner.ts";
import { Janitor } from "./store/janitor.ts";
import { holdScope, type Scope, wakeWhenTold } from "./store/processes.ts";
import type { Store } from "./store/store.ts";
import { perform } from "./tasks/perform.ts";

export interface ServedChannel {
  readonly name: string;
  readonly channel: Channel;
  readonly settings: ChannelConfig;
}

export interface BridgeOptions {
  readonly config: Config;
  readonly store: Store;
  readonly log: Logger;
  readonly channels: readonly ServedChannel[];
  /** Serve only this chat, so that another process can serve the rest of the same state. */
  readonly chat?: string;
  /** Shows the operator a line that must not be logged. */
  print(line: string): void;
}

export interface Bridge {
  readonly sandbox: Sandbox;
  /** Resolves when every stored task has ended and its replies have left. */
  settled(): Promise<void>;
  /** Stops intake, and gives runs and replies `graceMs`. The rest stays stored for the next start. */
  stop(graceMs?: number): Promise<void>;
}

interface Runner {
  readonly sandbox: Sandbox;
  readonly runAgent: RunAgent;
  close(): Promise<void>;
}

/** Another process serves these conversations. */
export class AlreadyRunning extends Error {
  override readonly name = "AlreadyRunning";
}

const GRACE_MS = 5000;

export function openChannels(config: Config, log: Logger): Promise<ServedChannel[]> {
  return Promise.all(
    platforms.flatMap((platform) => {
      const { name } = platform;
      const settings = config.channels[name];
      if (!settings) return [];
      return platform.open(settings, log.child({ channel: name })).then((channel) => ({ name, channel, settings }));
    }),
  );
}

export function openRegistry(config: Config, log: Logger): Registry {
  const models = config.models.map(({ name }) => name);
  const skillsFrom = { skillDirs: config.skill_dirs, cacheDir: join(config.state_dir, "skills"), log };
  const skills = models.length > 0 ? createSkills(skillsFrom) : undefined;
  return createRegistry({ agentDirs: config.agent_dirs, models, skills: skills && (() => skills.all()), log });
}

/** The caller closes it. A brief one keeps no warm processes. */
export async function openRunner(config: Config, registry: Registry, log: Logger, isBrief = false): Promise<Runner> {
  const { isolation, timeout_seconds, memory_mb } = config.sandbox;
  const scratchDir = join(config.state_dir, "sandbox");
  const sandbox = createSandbox({ isolation, scratchDir, hidden: config.private_paths, isBrief, log });
  const defaults = { timeoutSeconds: timeout_seconds, memoryMb: memory_mb };
  const llm =
    config.models.length > 0
      ? (await import("./runners/llm/runner.ts")).openLlmRunner({ config, registry, sandbox, log })
      : undefined;
  return {
    sandbox,
    runAgent: createRunner({ sandbox, defaults, llm, log }),
    async close() {
      await Promise.all([sandbox.close(), llm?.close()]);
    },
  };
}

export async function startBridge({ config, store, log, chat, print, ...options }: BridgeOptions): Promise<Bridge> {
  const channels = new Map(options.channels.map(({ name, channel }) => [name, channel]));
  const scope: Scope = { channels: [...channels.keys()], chat };
  const registry = openRegistry(config, log);
  if (config.default_agent !== LEAD_AGENT && !registry.agent(config.default_agent)) {
    throw new ConfigError(
      `default_agent names ${config.default_agent}, which does not exist. See: deerbridge agent list`,
    );
  }
  const letGo = holdScope(store, scope);
  if (!letGo) {
    const what = chat === undefined ? `the state in ${store.dir}` : "this thread";
    throw new AlreadyRunning(`Another deerbridge is already running on ${what}. Stop it first.`);
  }

  const runner = await openRunner(config, registry, log);
  const { sandbox, runAgent } = runner;
  const connections = new Map<string, Connection>();
  const gates = new Map<string, Gate>();
  for (const { name, channel, settings } of options.channels) {
    const { openGroups, helpNote } = channel;
    const entrance = { channel: name, settings, openGroups, helpNote, config, registry, flood: new FloodMeter() };
    gates.set(name, entrance);
    connections.set(name, new Connection({ store, entrance, channel, chat, log, print }));
  }
  const isConnected = (name: string): boolean => connections.get(name)?.isConnected === true;
  const outbox = new Outbox({ store, scope, channels, log, isConnected });
  const taskParts = {
    store,
    config,
    registry,
    channels,
    outbox,
    runAgent,
    log,
    planner: createPlanner({ config, registry }),
  };
  const scheduler = new Scheduler({
    store,
    scope,
    log,
    maxRuns: config.scheduler.max_concurrent_runs,
    perform: (claim, signal) => perform(taskParts, claim, signal),
  });
  const janitor = new Janitor(store, log, () => scheduler.cancelledRunsEnded(), config.retention_days);
  const running = new AbortController();

  await sandbox.sweep();
  wakeWhenTold(store, running.signal);
  noticeWaiting(store, log, running.signal);
  janitor.start(running.signal);
  await outbox.start();
  await scheduler.start();
  for (const connection of connections.values()) await connection.start();
  const admitTo: FiringParts["admit"] = async (tx, channel, from) => {
    const gate = gates.get(channel);
    return gate && admit(tx, gate, from);
  };
  const clock = runClock({ store, scope, config, registry, log, admit: admitTo }, running.signal);

  return {
    sandbox,
    async settled() {
      await clock.settled();
      await scheduler.settled();
      await outbox.settled();
    },
    async stop(graceMs = GRACE_MS) {
      await Promise.all([...[...connections.values()].map((connection) => connection.stop()), scheduler.stop(graceMs)]);
      await outbox.stop(graceMs);
      running.abort();
      await Promise.all([runner.close(), janitor.settled(), clock.settled()]);
      letGo();
    },
  };
}
