/** Shorter than a running channel's, since a person is waiting. */
export const CHECK_DEADLINE_MS = 10_000;
