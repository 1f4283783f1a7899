// Several processes on PostgreSQL: how work scales with workers, and how soon a dead process is replaced.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { FakeModel } from "../../test/fakes/model.ts";
import { FakeTelegram } from "../../test/fakes/telegram.ts";
import { databaseFor, type Postgres, postgresPrograms, startPostgres } from "../../test/support/postgres.ts";
import { type Launched, launch, writeConfig } from "../../test/support/program.ts";
import { interleave, type Measure, median, type Row, timeMs } from "../measure.ts";

const SLOTS = 4;
const TASKS = 48;
const MODEL_WAIT_MS = 1000;
const DEADLINE_MS = 60_000;

interface Deployment {
  readonly telegram: FakeTelegram;
  readonly model: FakeModel;
  start(...args: string[]): Promise<Launched>;
}

export const scaleOut: Measure = {
  name: "scale-out",
  optional: true,
  async run() {
    if (!postgresPrograms()) throw new Error("scale-out needs PostgreSQL's programs.");
    const server = await startPostgres();
    try {
      const rates = await interleave(2, { one: () => deploy(server, rate(1)), two: () => deploy(server, rate(2)) });
      const rows: Row[] = [
        {
          label: `Two processes of ${SLOTS} slots, on tasks that wait ${MODEL_WAIT_MS} ms`,
          unit: "a second",
          value: median(rates.two),
          baseline: { name: "one process", value: median(rates.one) },
          goal: { atLeast: 1.8 },
        },
      ];
      for (const signal of ["SIGKILL", "SIGSTOP"] as const) {
        const value = (await deploy(server, takeover(signal))) / 1000;
        rows.push({ label: `From ${signal} to another process's answer`, unit: "s", value, goal: { atMost: 15 } });
      }
      return rows;
    } finally {
      await server.stop();
    }
  },
};

function rate(processes: number) {
  return async ({ telegram, model, start }: Deployment): Promise<number> => {
    await Promise.all([start(), ...(processes > 1 ? [start("--role", "worker")] : [])]);
    model.respond(() => ({ text: "done", wait: sleep(MODEL_WAIT_MS) }));
    const wave = (size: number): Promise<unknown> => {
      const people = Array.from({ length: size }, () => telegram.person("Someone"));
      for (const person of people) person.say("go");
      return Promise.all(people.map((person) => person.next("done", DEADLINE_MS)));
    };
    await wave(2 * SLOTS);
    return TASKS / ((await timeMs(() => wave(TASKS))) / 1000);
  };
}

/** The process that holds the channel and the run is lost. */
function takeover(signal: NodeJS.Signals) {
  return async ({ telegram, model, start }: Deployment): Promise<number> => {
    const first = await start();
    const person = telegram.person("Someone");
    model.reply({ stall: true });
    person.say("done");
    await model.waitFor((requests) => requests.length === 1);
    await start();
    process.kill(first.pid, signal);
    return timeMs(() => person.next("done", DEADLINE_MS));
  };
}

async function deploy<T>(server: Postgres, use: (deployment: Deployment) => Promise<T>): Promise<T> {
  const dir = mkdtempSync(join(tmpdir(), "deerbridge-bench-"));
  const [telegram, model] = await Promise.all([FakeTelegram.start(), FakeModel.start()]);
  writeConfig(dir, {
    database_url: databaseFor(server.url, dir),
    scheduler: { max_concurrent_runs: SLOTS },
    models: [{ name: "main", provider: "openai-compatible", model: "slow", base_url: model.url }],
    channels: { telegram: { bot_token: telegram.token, api_url: telegram.url, owners: [1], allowed_users: ["*"] } },
  });
  const programs: Launched[] = [];
  async function start(...args: string[]): Promise<Launched> {
    const program = launch(dir, ["start", ...args]);
    programs.push(program);
    await program.printed(/"started"/);
    return program;
  }
  try {
    return await use({ telegram, model, start });
  } finally {
    await Promise.all(programs.map((program) => program.stop("SIGKILL")));
    await Promise.all([telegram.close(), model.close()]);
    rmSync(dir, { recursive: true, force: true });
  }
}
