/** News of a commit, for the parts that wait for work. A lost signal loses nothing: each part also scans at start. */
export type Signal =
  | { readonly type: "queued"; readonly taskId: number; readonly threadId: string; readonly channel: string }
  /** On PostgreSQL, a thread waits for any process that has a free slot. */
  | { readonly type: "job" }
  | { readonly type: "cancelled"; readonly taskId: number }
  /** A button was pressed that the task's run waits for. */
  | { readonly type: "pressed"; readonly taskId: number }
  | { readonly type: "reply"; readonly conversationId: number }
  | { readonly type: "held"; readonly channel: string; readonly conversationId: number; readonly untilMs: number }
  /** The time of a firing changed. */
  | { readonly type: "scheduled" }
  /** Text or files were erased, and their traces on disk should go too. */
  | { readonly type: "erased" }
  /** Another process changed the database. */
  | { readonly type: "rescan" };
