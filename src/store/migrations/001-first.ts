import type { ColumnDefinitionBuilder, CreateTableBuilder, Kysely } from "kysely";
import type { Backend } from "../backend.ts";

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const key = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.primaryKey();
const counter = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull().defaultTo(0);

export async function first({ schema }: Kysely<unknown>, kind: Backend["kind"]): Promise<void> {
  const numbered = (table: string): CreateTableBuilder<string, "id"> =>
    schema
      .createTable(table)
      .addColumn("id", "integer", (column) =>
        kind === "sqlite" ? key(column).autoIncrement() : key(column).generatedByDefaultAsIdentity(),
      );
  const index = (table: string, ...columns: string[]) =>
    schema
      .createIndex(`${table}_by_${columns.join("_")}`)
      .on(table)
      .columns(columns);

  const steps = [
    schema
      .createTable("expiring")
      .addColumn("key", "text", key)
      .addColumn("value", "text", required)
      .addColumn("expires_at", "bigint"),
    schema
      .createTable("seen")
      .addColumn("channel", "text", required)
      .addColumn("key", "text", required)
      .addColumn("received_at", "bigint", required)
      .addPrimaryKeyConstraint("seen_key", ["channel", "key"]),
    index("seen", "received_at"),
    schema
      .createTable("people")
      .addColumn("person", "text", key)
      .addColumn("standing", "text", required)
      .addColumn("name", "text")
      .addColumn("since", "bigint", required),
    numbered("conversations")
      .addColumn("channel", "text", required)
      .addColumn("chat", "text", required)
      .addColumn("topic", "text", required)
      .addColumn("person", "text", required)
      .addColumn("thread_id", "text")
      .addColumn("floor", "text")
      .addColumn("active_at", "bigint", required),
    index("conversations", "channel", "chat", "topic", "person").unique(),
    numbered("held")
      .addColumn("conversation_id", "integer", required)
      .addColumn("event", "text", required)
      .addColumn("received_at", "bigint", required),
    index("held", "conversation_id"),
    schema
      .createTable("threads")
      .addColumn("id", "text", key)
      .addColumn("conversation_id", "integer", required)
      .addColumn("agent", "text")
      .addColumn("model", "text")
      .addColumn("tokens", "bigint", counter)
      .addColumn("summary", "text")
      .addColumn("history_from", "integer", counter)
      .addColumn("goal", "text")
      .addColumn("sent_outputs", "text")
      .addColumn("metadata", "text")
      .addColumn("created_at", "bigint", required),
    index("threads", "conversation_id"),
    schema
      .createTable("steps")
      .addColumn("thread_id", "text", required)
      .addColumn("position", "integer", required)
      .addColumn("task_id", "integer", required)
      .addColumn("person", "text", required)
      .addColumn("step", "text", required)
      .addColumn("said", "text", required)
      .addColumn("created_at", "bigint", required)
      .addPrimaryKeyConstraint("steps_key", ["thread_id", "position"]),
    numbered("schedules")
      .addColumn("person", "text", required)
      .addColumn("conversation_id", "integer", required)
      .addColumn("plan", "text", required)
      .addColumn("state", "text", required)
      .addColumn("next_at", "bigint")
      .addColumn("runs", "integer", counter)
      .addColumn("failures", "integer", counter)
      .addColumn("last_task_id", "integer")
      .addColumn("last_result", "text"),
    index("schedules", "next_at"),
    index("schedules", "person"),
    index("schedules", "conversation_id"),
    numbered("memories").addColumn("person", "text", required).addColumn("fact", "text", required),
    index("memories", "person"),
    schema
      .createTable("usage")
      .addColumn("day", "text", required)
      .addColumn("person", "text", required)
      .addColumn("model", "text", required)
      .addColumn("input_tokens", "bigint", required)
      .addColumn("output_tokens", "bigint", required)
      .addPrimaryKeyConstraint("usage_key", ["day", "person", "model"]),
    numbered("tasks")
      .addColumn("thread_id", "text", required)
      .addColumn("conversation_id", "integer", required)
      .addColumn("channel", "text", required)
      .addColumn("person", "text", required)
      .addColumn("state", "text", required)
      .addColumn("agent", "text", required)
      .addColumn("request", "text", required)
      .addColumn("file_ids", "text")
      .addColumn("answers", "text")
      .addColumn("is_erased", "integer", counter)
      .addColumn("is_automatic", "integer", required)
      .addColumn("holder", "text")
      .addColumn("attempts", "integer", counter)
      .addColumn("draft_ids", "text")
      .addColumn("result", "text")
      .addColumn("received_at", "bigint", required)
      .addColumn("started_at", "bigint")
      .addColumn("ended_at", "bigint"),
    index("tasks", "state", "thread_id", "id"),
    index("tasks", "thread_id", "id"),
    schema
      .createTable("runs")
      .addColumn("id", "text", key)
      .addColumn("task_id", "integer", required)
      .addColumn("agent", "text", required)
      .addColumn("code_hash", "text", required)
      .addColumn("input_hash", "text", required)
      .addColumn("output_hash", "text")
      .addColumn("limits", "text", required)
      .addColumn("ending", "text")
      .addColumn("exit_code", "integer")
      .addColumn("started_at", "bigint", required)
      .addColumn("ended_at", "bigint"),
    index("runs", "task_id"),
    numbered("files")
      .addColumn("thread_id", "text", required)
      .addColumn("person", "text", required)
      .addColumn("task_id", "integer", required)
      .addColumn("folder", "text", required)
      .addColumn("name", "text", required)
      .addColumn("given_name", "text", required)
      .addColumn("media_type", "text", required)
      .addColumn("bytes", "bigint", required),
    index("files", "thread_id", "folder", "name").unique(),
    schema
      .createTable("questions")
      .addColumn("thread_id", "text", required)
      .addColumn("person", "text", required)
      .addColumn("question", "text", required)
      .addColumn("expires_at", "bigint", required)
      .addPrimaryKeyConstraint("questions_key", ["thread_id", "person"]),
    numbered("replies")
      .addColumn("conversation_id", "integer", required)
      .addColumn("task_id", "integer")
      .addColumn("key", "text", required)
      .addColumn("state", "text", required)
      .addColumn("content", "text", required)
      .addColumn("pieces_sent", "integer", counter)
      .addColumn("message_id", "text")
      .addColumn("error", "text")
      .addColumn("created_at", "bigint", required)
      .addColumn("ended_at", "bigint"),
    index("replies", "state", "conversation_id", "id"),
    index("replies", "task_id"),
    index("replies", "message_id"),
    numbered("web_messages")
      .addColumn("conversation_id", "integer", required)
      .addColumn("thread_id", "text", required)
      .addColumn("task_id", "integer")
      .addColumn("key", "text", required)
      .addColumn("message", "text", required)
      .addColumn("created_at", "bigint", required),
    index("web_messages", "conversation_id", "id"),
    index("web_messages", "thread_id"),
    index("web_messages", "key").unique(),
    schema.createTable("trash").addColumn("path", "text", key),
  ];
  for (const step of steps) await step.execute();
}
