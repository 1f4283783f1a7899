import type { VNode } from "preact";
import type { TaskDetail } from "../../src/server/console/api.ts";
import { post } from "../api.ts";
import { showDuration, showMoment } from "../format.ts";
import { useAction, useLoaded } from "../hooks.ts";
import { Await, Badge, Card, Facts, Page, Problem, Who } from "../parts/common.tsx";

export function TaskView({ id }: { id: string }): VNode {
  const loaded = useLoaded<TaskDetail>(`tasks/${id}`);
  return (
    <Page title={`Task ${id}`} tools={<a href="#tasks">All tasks</a>}>
      <Await loaded={loaded}>
        {(task) => (
          <>
            <Facts
              facts={{
                State: <Badge state={task.state} />,
                Person: <Who person={task.person} />,
                Agent: task.agent,
                Received: showMoment(task.receivedAtMs),
              }}
            />
            {task.state === "failed" && <Retry {...task} />}
            <Trace {...task} />
          </>
        )}
      </Await>
    </Page>
  );
}

function Trace({ events, receivedAtMs, threadId }: TaskDetail): VNode {
  return (
    <Card title="Trace">
      <ol class="trace">
        {events.map(({ atMs, text }) => (
          <li key={`${atMs} ${text}`}>
            <time dateTime={new Date(atMs).toISOString()} title={new Date(atMs).toISOString()}>
              +{showDuration(atMs - receivedAtMs)}
            </time>
            <span>{text}</span>
          </li>
        ))}
      </ol>
      <small class="note">Thread {threadId}</small>
    </Card>
  );
}

function Retry({ id, noRetry }: TaskDetail): VNode {
  const action = useAction();
  async function retry(): Promise<void> {
    const again: { id: number } = await (await post(`tasks/${id}/retry`)).json();
    location.hash = `tasks/${again.id}`;
  }
  if (noRetry) return <small>It cannot be retried. {noRetry}</small>;
  return (
    <>
      <Problem text={action.error} />
      <div class="buttons">
        <button type="button" class="primary" aria-disabled={action.isBusy} onClick={() => action.run(retry)}>
          Retry
        </button>
        <small>It runs again as its sender, and the answer goes to their chat.</small>
      </div>
    </>
  );
}
