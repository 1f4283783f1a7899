import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DatabaseSync } from "@photostructure/sqlite";
import { type Measure, median } from "../measure.ts";
import { Bot, withBots } from "./bot.ts";

const SCHEDULES = 10_000;
const SECONDS = 11;
const PERSON = 1000;

/** The median second leaves out the collection of start-up's garbage. The goal is a thousandth of a core. */
export const schedules: Measure = {
  name: "schedules",
  run: async () =>
    withBots({ bridge: await Bot.bridge() }, async ({ bridge }) => {
      await fill(bridge);
      const samples: number[] = [];
      for (let second = 0; second < SECONDS; second++) {
        const beforeMs = bridge.cpuMs();
        await sleep(1000);
        samples.push(bridge.cpuMs() - beforeMs);
      }
      const label = `CPU time in a second with ${SCHEDULES.toLocaleString("en")} idle schedules, p50`;
      return [{ label, unit: "ms", value: median(samples), goal: { atMost: 1 } }];
    }),
};

/** Lets the bridge store one real schedule, multiplies its row, and starts the bridge on the result. */
async function fill(bot: Bot): Promise<void> {
  await bot.start().ask(PERSON, "/schedule every 2h Stretch", "Schedule 1");
  await bot.stop();
  const db = new DatabaseSync(join(bot.dir, "state/deerbridge.db"));
  db.exec(`with recursive up(n) as (select 1 union all select n + 1 from up limit ${SCHEDULES - 1})
    insert into schedules (person, conversation_id, plan, state, next_at)
    select 'telegram:' || (${PERSON} + n), conversation_id, plan, state, next_at + n * 1000 from up, schedules`);
  db.close();
  await bot.start().ask(PERSON, "/schedules", "Schedule 1");
}
