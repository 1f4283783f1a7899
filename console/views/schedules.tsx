import type { VNode } from "preact";
import type { ScheduleLine } from "../../src/server/console/api.ts";
import { post } from "../api.ts";
import { showMoment } from "../format.ts";
import { useAction, useLoaded } from "../hooks.ts";
import { Await, Badge, Card, Empty, Page, Problem, Who } from "../parts/common.tsx";

type Change = "pause" | "resume" | "delete";

export function Schedules(): VNode {
  const loaded = useLoaded<ScheduleLine[]>("schedules");
  const action = useAction();

  function change({ id, person }: ScheduleLine, how: Change): void {
    if (how === "delete" && !confirm(`Delete schedule ${id} of ${person.id}? This cannot be undone.`)) return;
    action.run(() => post(`schedules/${id}/${how}`).finally(loaded.reload));
  }

  return (
    <Page title="Schedules">
      <Problem text={action.error} />
      <Await loaded={loaded}>
        {(schedules) => (
          <Card>
            {schedules.length === 0 && (
              <Empty title="No schedules">
                People make them in chat, with <code>/schedule</code>.
              </Empty>
            )}
            <ul class="rows">
              {schedules.map((schedule) => (
                <Row key={schedule.id} {...schedule} onChange={(how) => change(schedule, how)} />
              ))}
            </ul>
          </Card>
        )}
      </Await>
    </Page>
  );
}

function Row(props: ScheduleLine & { onChange(how: Change): void }): VNode {
  const { id, state, person, when, zone, runs, nextAtMs, lastTask, onChange } = props;
  const [toggle, label] = state === "active" ? (["pause", "Pause"] as const) : (["resume", "Resume"] as const);
  return (
    <li>
      <div class="wide">
        <strong>{when}</strong> <Badge state={state} />
        <small>
          Schedule {id} · {zone} · {runs === 1 ? "1 run" : `${runs} runs`}
          {lastTask && " · "}
          {lastTask && <a href={`#tasks/${lastTask.id}`}>latest {lastTask.state}</a>}
        </small>
        {nextAtMs !== undefined && <small>Next: {showMoment(nextAtMs)}, your time</small>}
      </div>
      <Who person={person} />
      <span class="buttons">
        {state !== "ended" && (
          <button type="button" aria-label={`${label} schedule ${id}`} onClick={() => onChange(toggle)}>
            {label}
          </button>
        )}
        <button type="button" aria-label={`Delete schedule ${id}`} onClick={() => onChange("delete")}>
          Delete
        </button>
      </span>
    </li>
  );
}
