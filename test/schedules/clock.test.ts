import { sql } from "kysely";
import { expect, test } from "vitest";
import { upcoming } from "../../src/schedules/clock.ts";
import { telegramBridge } from "../support/bridge.ts";

test("the next schedules are found by their time, whatever the number of conversations", async () => {
  const { bridge } = await telegramBridge();
  const steps = await upcoming(bridge.store.db, { channels: new Set(["telegram"]) }).explain(
    undefined,
    sql`query plan`,
  );
  expect(steps[0].detail).toContain("schedules_by_next_at");
});
