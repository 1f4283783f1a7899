import { type Postgres, startPostgres } from "../../test/support/postgres.ts";
import { type Deployment, OneProcess } from "./deployment.ts";
import type { Random } from "./random.ts";

/** Longer than a takeover, so that the process wakes to find its work gone. */
const FREEZE_MS = 16_000;
/** The storm's blows, in turn. */
const BLOWS = ["kill", "freeze", "kill", "restart the database", "kill", "kill"] as const;

/** Three processes on one PostgreSQL server, one of them a worker. */
export class Cluster implements Deployment {
  readonly #server: Postgres;
  readonly #processes: readonly OneProcess[];
  readonly #frozen = new Map<OneProcess, Promise<void>>();
  #blows = 0;

  static async open(cli: string, dir: string, config: object): Promise<Cluster> {
    const server = await startPostgres();
    const shared = { ...config, database_url: server.url };
    return new Cluster(
      server,
      [[], [], ["--role", "worker"]].map((args) => new OneProcess(cli, dir, shared, args)),
    );
  }

  private constructor(server: Postgres, processes: readonly OneProcess[]) {
    this.#server = server;
    this.#processes = processes;
  }

  async start(): Promise<void> {
    for (const one of this.#processes) await one.start();
  }

  async kill(random: Random): Promise<void> {
    const blow = BLOWS[this.#blows++ % BLOWS.length];
    const awake = this.#processes.filter((one) => !this.#frozen.has(one));
    const victim = random.pick(awake);
    if (blow === "restart the database") await this.#server.restart();
    else if (blow === "kill" || awake.length === 1) await victim.kill();
    else
      this.#frozen.set(
        victim,
        victim.freeze(FREEZE_MS).finally(() => this.#frozen.delete(victim)),
      );
  }

  async stop(): Promise<string[]> {
    await Promise.all(this.#frozen.values());
    const problems = await Promise.all(this.#processes.map((one) => one.stop()));
    await this.#server.stop();
    return problems.flat();
  }
}
