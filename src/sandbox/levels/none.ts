import { kernelLimits } from "../limits.ts";
import type { Confinement } from "./plan.ts";

/** Limits and a clean environment, with all of the bridge's own rights. */
export const none: Confinement = {
  hasMounts: false,
  endsDescendants: false,
  wrap: ({ command, limits }) => ({ command: [...kernelLimits(limits), ...command] }),
};
