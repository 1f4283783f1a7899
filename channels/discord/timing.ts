export const TIMING = {
  callDeadlineMs: 30_000,
  uploadDeadlineMs: 300_000,
  firstBackoffMs: 500,
  /** Discord takes one new session every five seconds. */
  identifyGapMs: 5000,
  /** An interaction needs its first response within three seconds, even when storing it is slow. */
  deferWithinMs: 2000,
  /** An interaction's token lasts 15 minutes. */
  tokenLifeMs: 14.5 * 60_000,
  /** A quicker answer needs no "typing", which would cost as much of the rate limit as the answer itself. */
  typingAfterMs: 200,
  /** Discord shows "typing" for ten seconds. */
  typingMs: 9000,
};

export type Timing = Readonly<typeof TIMING>;
