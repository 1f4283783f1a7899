import { ChannelError } from "../../../src/contract/channel.ts";

const WINDOW_MS = 60_000;
/** Slack allows a workspace about 50 edits a minute. The rest are kept for answers. */
const CALLS_PER_WINDOW = 30;

/** What all drafts together may spend. Posting one counts too, since its answer will need an edit. */
export class DraftBudget {
  #calls: { readonly draft: string; readonly atMs: number }[] = [];

  /** The pace at which the drafts of the last minute share the budget evenly. */
  intervalMs(nowMs: number): number {
    const drafts = new Set(this.#recent(nowMs).map(({ draft }) => draft));
    return (Math.max(1, drafts.size) * WINDOW_MS) / CALLS_PER_WINDOW;
  }

  /** Throws a ChannelError that says when to try again, if nothing is left. */
  spend(draft: string, nowMs: number): void {
    const calls = this.#recent(nowMs);
    const [oldest] = calls;
    if (oldest && calls.length >= CALLS_PER_WINDOW) {
      const afterMs = oldest.atMs + WINDOW_MS - nowMs;
      throw new ChannelError("Progress waits, so that answers stay within Slack's limit.", { kind: "retry", afterMs });
    }
    calls.push({ draft, atMs: nowMs });
  }

  #recent(nowMs: number): { readonly draft: string; readonly atMs: number }[] {
    this.#calls = this.#calls.filter(({ atMs }) => atMs > nowMs - WINDOW_MS);
    return this.#calls;
  }
}
