import type { Platform } from "../src/contract/platform.ts";
import { telegram } from "./telegram/platform.ts";

/** Every platform that the config can name. */
export const platforms: readonly Platform[] = [telegram];
