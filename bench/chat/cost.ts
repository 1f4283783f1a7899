import { setTimeout as sleep } from "node:timers/promises";
import { timeMs } from "../measure.ts";
import type { Bot } from "./bot.ts";

/** Lets a bot finish what it does after an answer, which would otherwise slow the next sample. */
export const PAUSE_MS = 5;

export interface Cost {
  readonly ms: number;
  /** With the work that follows the answer. */
  readonly cpuMs: number;
}

export async function costOf(bot: Bot, person: number): Promise<Cost> {
  const before = bot.cpuMs();
  const ms = await timeMs(() => bot.ask(person));
  await sleep(PAUSE_MS);
  return { ms, cpuMs: bot.cpuMs() - before };
}
