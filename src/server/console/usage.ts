import { DAY_MS } from "../../schedules/time/wall-clock.ts";
import { dayOf } from "../../store/records/model/usage.ts";
import type { Db } from "../../store/tables.ts";
import type { Tokens, Usage } from "./api.ts";
import { namer } from "./people.ts";

/** The last `dayCount` days in `zone`, today included. */
export async function usageOf(db: Db, dayCount: number, zone: string, nowMs: number): Promise<Usage> {
  // Counted on the calendar, since a day in the zone may have 23 or 25 hours.
  const firstMs = Date.parse(dayOf(nowMs, zone)) - (dayCount - 1) * DAY_MS;
  const days = Array.from({ length: dayCount }, (_, index) => dayOf(firstMs + index * DAY_MS, "UTC"));

  async function sumBy(column: "day" | "person" | "model"): Promise<[string, Tokens][]> {
    const rows = await db
      .selectFrom("usage")
      .select((row) => [
        row.ref(column).as("key"),
        row.fn.sum("input_tokens").as("input"),
        row.fn.sum("output_tokens").as("output"),
      ])
      .where("day", "in", days)
      .groupBy(column)
      .execute();
    return rows
      .map(({ key, input, output }): [string, Tokens] => [key, { input: Number(input), output: Number(output) }])
      .sort(([, a], [, b]) => b.input + b.output - a.input - a.output);
  }

  const [byDay, byPerson, byModel] = [new Map(await sumBy("day")), await sumBy("person"), await sumBy("model")];
  const named = await namer(
    db,
    byPerson.map(([id]) => id),
  );
  return {
    zone,
    days: days.map((day) => ({ day, input: 0, output: 0, ...byDay.get(day) })),
    people: byPerson.map(([id, tokens]) => ({ person: named(id), ...tokens })),
    models: byModel.map(([model, tokens]) => ({ model, ...tokens })),
  };
}
