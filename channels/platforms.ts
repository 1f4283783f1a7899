import type { Platform } from "../src/contract/platform.ts";
import { discord } from "./discord/platform.ts";
import { slack } from "./slack/platform.ts";
import { telegram } from "./telegram/platform.ts";

/** Every platform that the config can name. */
export const platforms: readonly Platform[] = [telegram, slack, discord];
