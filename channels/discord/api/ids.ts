import { SnowflakeUtil } from "discord.js";

/** The lowest id that Discord can give out at this time. */
export function idAt(timeMs: number): string {
  return String((BigInt(timeMs) - SnowflakeUtil.epoch) << 22n);
}
