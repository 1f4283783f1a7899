import type { Logger } from "pino";
import type { z } from "zod";
import type { Channel } from "./channel.ts";

export type Env = Readonly<Record<string, string | undefined>>;

/** How a channel is configured and made. Importing one loads no SDK; `open` does. */
export interface Platform<Settings extends z.ZodObject = z.ZodObject> {
  /** Its key under `channels`, and the first half of `channel:id`. */
  readonly name: string;
  /** The keys of its config block, beside those that every channel has. */
  readonly settings: Settings;
  /** The variable that supplies each secret key that the config leaves out. With all of them set, no config is needed. */
  readonly tokens: Readonly<Record<string, string>>;
  /** Makes no network call. */
  open(settings: z.output<Settings>, log: Logger): Promise<Channel>;
}
