import { Session } from "node:inspector/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { shrinkWhenQuiet } from "../../src/cli/shrink.ts";

test("collects garbage once after each busy spell, and never during one", async () => {
  vi.useFakeTimers({ toFake: ["setInterval"] });
  onTestFinished(() => void vi.useRealTimers().restoreAllMocks());
  let workMs = 0;
  vi.spyOn(process, "cpuUsage").mockImplementation(() => ({ user: workMs * 1000, system: 0 }));
  const collections = vi.spyOn(Session.prototype, "post");
  const failed = vi.fn();
  shrinkWhenQuiet(failed);

  const counts = [];
  for (const ms of [500, 5, 5, 2000, 2000, 5, 5]) {
    workMs += ms;
    vi.advanceTimersToNextTimer();
    await vi.dynamicImportSettled();
    await Promise.all(collections.mock.results.map(({ value }) => value));
    counts.push(collections.mock.calls.length);
  }
  expect(counts).toEqual([0, 1, 1, 1, 1, 2, 2]);
  expect(failed).not.toHaveBeenCalled();
});
