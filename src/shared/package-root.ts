import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

/** The folder that holds package.json. This file runs from src/, and from dist/ once it is bundled. */
export function packageRoot(dir = import.meta.dirname): string {
  return existsSync(join(dir, "package.json")) || dirname(dir) === dir ? dir : packageRoot(dirname(dir));
}
