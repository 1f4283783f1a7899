export const TIMING = {
  /** How long Telegram may hold a poll open while nothing happens. */
  pollSeconds: 25,
  /** A poll that outlasts its time by this much is on a dead connection. */
  pollGraceMs: 10_000,
  callDeadlineMs: 30_000,
  firstBackoffMs: 500,
  /** Telegram shows "typing" for five seconds. */
  typingMs: 4500,
};

export type Timing = Readonly<typeof TIMING>;
