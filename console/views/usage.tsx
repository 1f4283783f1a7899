import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Usage } from "../../src/server/console/api.ts";
import { showCount, showDay } from "../format.ts";
import { useLoaded } from "../hooks.ts";
import { Chart, totalOf } from "../parts/charts.tsx";
import { Await, Card, Empty, Facts, Page } from "../parts/common.tsx";

const PERIODS_DAYS = [7, 30, 90];
const REFRESH_MS = 30_000;

export function UsageView(): VNode {
  const [days, setDays] = useState(30);
  const usage = useLoaded<Usage>(`usage?days=${days}`, REFRESH_MS);
  const period = (
    <select aria-label="Period" value={days} onChange={(event) => setDays(Number(event.currentTarget.value))}>
      {PERIODS_DAYS.map((count) => (
        <option key={count} value={count}>
          Last {count} days
        </option>
      ))}
    </select>
  );
  return (
    <Page title="Usage" tools={period}>
      <Await loaded={usage}>{(data) => <Charts {...data} />}</Await>
    </Page>
  );
}

function Charts({ days, people, models, zone }: Usage): VNode {
  const total = days.reduce((sum, day) => sum + totalOf(day), 0);
  if (total === 0) {
    return (
      <Card>
        <Empty title="No tokens in this period">Only calls to a model count here.</Empty>
      </Card>
    );
  }
  const byPerson = people.map(({ person: { id, name }, ...tokens }) => ({
    ...tokens,
    key: id,
    label: name ? `${id} · ${name}` : id,
  }));
  return (
    <>
      <Facts facts={{ Tokens: showCount(total), People: people.length, Models: models.length, "Days are in": zone }} />
      <Chart by="Day" bars={days.map((day) => ({ ...day, key: day.day, label: showDay(day.day) }))} />
      <div class="pair">
        <Chart by="Person" bars={byPerson} />
        <Chart by="Model" bars={models.map((row) => ({ ...row, key: row.model, label: row.model }))} />
      </div>
    </>
  );
}
