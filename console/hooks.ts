import { useEffect, useState } from "preact/hooks";
import { request } from "./api.ts";

export interface Loaded<T> {
  /** After an error, this is the last that was loaded. */
  readonly data?: T;
  readonly error?: string;
  reload(): void;
}

export interface Action {
  readonly isBusy: boolean;
  readonly error?: string;
  /** Does nothing while earlier work is under way. */
  run(work: () => Promise<unknown>): void;
}

const REFRESH_MS = 3000;

/** Loads a route, and keeps it fresh while the tab is visible. */
export function useLoaded<T>(path: string, refreshMs = REFRESH_MS): Loaded<T> {
  const [state, setState] = useState<{ path: string; data?: T; error?: string }>({ path });
  const [round, setRound] = useState(0);
  const reload = (): void => setRound((count) => count + 1);

  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    let timer: number | undefined;
    async function load(): Promise<void> {
      try {
        const data = await (await request(path, { signal })).json();
        setState({ path, data });
      } catch (error) {
        if (signal.aborted) return;
        setState((old) => ({ path, data: old.path === path ? old.data : undefined, error: (error as Error).message }));
      }
      timer = setTimeout(() => document.hidden || reload(), refreshMs);
    }
    document.addEventListener("visibilitychange", () => document.hidden || reload(), { signal });
    void load();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [path, round, refreshMs]);

  return state.path === path ? { ...state, reload } : { reload };
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ isBusy: false });
  return {
    ...state,
    run(work) {
      if (state.isBusy) return;
      setState({ isBusy: true });
      work().then(
        () => setState({ isBusy: false }),
        (error: Error) => setState({ isBusy: false, error: error.message }),
      );
    },
  };
}

/** A value of the browser's, read again whenever `target` sends this event. */
export function useWatched<T>(target: EventTarget, event: string, read: () => T): T {
  const [value, setValue] = useState(read);
  useEffect(() => {
    const update = (): void => setValue(read());
    update();
    target.addEventListener(event, update);
    return () => target.removeEventListener(event, update);
  }, [target, event, read]);
  return value;
}
