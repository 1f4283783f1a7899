import type { TestContext } from "vitest";
import { findOnPath } from "../../src/sandbox/paths.ts";

type Skippable = Pick<TestContext, "skip">;

const announced = new Set<string>();

/** Skips the test with the reason, or fails it in CI, where nothing may be missing. */
export function skipOrFail(context: Skippable, reason: string): never {
  if (process.env.CI === "true") throw new Error(`${reason}, and CI must run every test.`);
  // The default reporter counts skipped tests, but shows no reason.
  if (!announced.has(reason)) process.stderr.write(`Skipping tests. ${reason}.\n`);
  announced.add(reason);
  return context.skip(reason);
}

/** Call it first in a test that needs system programs: `test("…", (context) => needPrograms(context, "qpdf"))`. */
export function needPrograms(context: Skippable, ...names: string[]): void {
  const missing = names.filter((name) => findOnPath(name) === undefined);
  if (missing.length > 0) skipOrFail(context, `Not installed: ${missing.join(", ")}`);
}
