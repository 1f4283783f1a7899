export const TIMING = {
  callDeadlineMs: 30_000,
  firstBackoffMs: 500,
  /** Slack wants its receipt within three seconds, so lookups get this long. Only a sender's is tried again. */
  lookupMs: 2200,
  /** How long an `app_mention` waits for the `message` that has its files, before history is asked. */
  twinMs: 100,
};

export type Timing = Readonly<typeof TIMING>;
