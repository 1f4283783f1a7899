import { setTimeout as sleep } from "node:timers/promises";
import { type Measure, median } from "../measure.ts";
import { Bot, withBots } from "./bot.ts";

const MESSAGES_PER_SECOND = 5;
const REGULARS = 50;

/** Memory under a steady load. The first quarter is left out, since the heap and caches are still filling. */
export function soak(minutes: number): Measure {
  return {
    name: "soak",
    optional: true,
    run: async () =>
      withBots({ bridge: await Bot.bridge() }, async ({ bridge }) => {
        bridge.start();
        const sizes: number[] = [];
        const startMs = performance.now();
        let sent = 0;
        for (let second = 1; second <= minutes * 60; second++) {
          await Promise.all(Array.from({ length: MESSAGES_PER_SECOND }, () => sendNext(bridge, sent++)));
          await sleep(Math.max(0, startMs + second * 1000 - performance.now()));
          sizes.push(bridge.privateMib());
          if (second % 60 === 0) console.error(`Minute ${second / 60}: ${median(sizes.slice(-60)).toFixed(1)} MiB`);
        }
        const quarter = Math.floor(sizes.length / 4);
        return [
          {
            label: `Private memory in the last quarter of ${minutes} minutes and ${sent.toLocaleString("en")} messages`,
            unit: "MiB",
            value: median(sizes.slice(-quarter)),
            baseline: { name: "second quarter", value: median(sizes.slice(quarter, 2 * quarter)) },
            goal: { atMost: 1.1 },
          },
        ];
      }),
  };
}

/** Regulars with growing threads, newcomers who never return, and commands. */
function sendNext(bridge: Bot, count: number): Promise<void> {
  if (count % 5 === 0) return bridge.ask(1000 + count);
  const person = 100 + (count % REGULARS);
  return count % 23 === 0 ? bridge.ask(person, "/status", "Thread") : bridge.ask(person);
}
