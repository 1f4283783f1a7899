import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Health } from "../src/server/console/api.ts";
import { isSignedIn, session, signOut } from "./api.ts";
import { Chat } from "./chat/chat.tsx";
import { focusComposer } from "./chat/composer.tsx";
import { useLoaded, useWatched } from "./hooks.ts";
import { Icon } from "./parts/icon.tsx";
import { HealthView } from "./views/health.tsx";
import { Schedules } from "./views/schedules.tsx";
import { SignIn } from "./views/sign-in.tsx";
import { TaskView } from "./views/task.tsx";
import { Tasks } from "./views/tasks.tsx";
import { UsageView } from "./views/usage.tsx";

const TITLES = { chat: "Chat", health: "Health", tasks: "Tasks", schedules: "Schedules", usage: "Usage" };
const VIEWS = Object.keys(TITLES) as (keyof typeof TITLES)[];

const readHash = (): string => location.hash.slice(1);

export function App(): VNode {
  return useWatched(session, "change", isSignedIn) ? <Console /> : <SignIn />;
}

function Console(): VNode {
  const hash = useWatched(window, "hashchange", readHash);
  const view = VIEWS.find((name) => hash.startsWith(name)) ?? "chat";
  const taskId = /^tasks\/(\d+)$/.exec(hash)?.[1];
  const health = useLoaded<Health>("health");
  const { pairing = [], channels = [] } = health.data ?? {};
  const concerns = pairing.length + channels.filter(({ state }) => state === "reconnecting").length;
  const main = useRef<HTMLElement>(null);

  // A change of view is announced as a new page would be.
  useEffect(() => {
    document.title = `${taskId ? `Task ${taskId}` : TITLES[view]} · deerbridge`;
    main.current?.scrollTo(0, 0);
    main.current?.querySelector<HTMLElement>(":scope > :not([hidden]) h1")?.focus();
    if (view === "chat") focusComposer();
  }, [view, taskId]);

  return (
    <div class="shell">
      <header class="brand">
        <img src="icon.svg" alt="" width={26} height={26} />
        deerbridge
        <button type="button" class="quiet" aria-label="Sign out" title="Sign out" onClick={signOut}>
          <Icon name="out" />
        </button>
      </header>
      <nav aria-label="Views">
        {VIEWS.map((name) => (
          <a key={name} href={`#${name}`} aria-current={name === view ? "page" : undefined}>
            <Icon name={name} />
            {TITLES[name]}
            {name === "health" && concerns > 0 && (
              <span class="count">
                {concerns}
                <span class="unseen"> to look at</span>
              </span>
            )}
          </a>
        ))}
      </nav>
      <main ref={main}>
        <Chat isShown={view === "chat"} />
        {view === "health" && <HealthView health={health} />}
        {view === "tasks" && (taskId ? <TaskView key={taskId} id={taskId} /> : <Tasks />)}
        {view === "schedules" && <Schedules />}
        {view === "usage" && <UsageView />}
      </main>
    </div>
  );
}
