import { accessSync, constants, existsSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { ConfigError } from "../../config/error.ts";
import type { Config } from "../../config/schema.ts";
import type { Finding } from "../../contract/platform.ts";
import { LATEST_FORMAT } from "../../store/migrations/migrate.ts";
import { needSameFolder } from "../../store/postgres/same-folder.ts";
import type { Db } from "../../store/tables.ts";
import { reasonOf } from "./check.ts";

/** It only reads. Opening the store would migrate the database under a running bridge. */
export async function checkDatabase({
  database_url,
  state_dir,
}: Pick<Config, "database_url" | "state_dir">): Promise<Finding> {
  try {
    return await (database_url ? checkPostgres(database_url, state_dir) : checkSqlite(state_dir));
  } catch (error) {
    const [kind, remedy] = database_url
      ? ["PostgreSQL", "Check `database_url`, that the server is running, and that the user may use the database."]
      : ["SQLite", "Check who owns the files in `state_dir`. If the database is damaged, use `deerbridge restore`."];
    return { status: "failure", text: `${kind} cannot be used.`, detail: reasonOf(error), remedy };
  }
}

async function checkSqlite(dir: string): Promise<Finding> {
  const { openSqlite } = await import("../../store/sqlite/open.ts");
  const file = join(dir, "deerbridge.db");
  if (!existsSync(file)) return { status: "ok", text: "SQLite. The database is made at the first start." };
  accessSync(file, constants.R_OK | constants.W_OK);
  const db = openSqlite(file, { readOnly: true });
  try {
    return judgeFormat("SQLite", (await readMark(db))?.version);
  } finally {
    await db.destroy();
  }
}

async function checkPostgres(url: string, dir: string): Promise<Finding> {
  const db = (await import("../../store/postgres/connect.ts")).openPostgres(url);
  try {
    const { rows } = await sql<{ major: number; may_create: boolean | null; has_tables: boolean }>`
      select current_setting('server_version_num')::int / 10000 as major,
        has_schema_privilege(current_schema(), 'create') as may_create,
        to_regclass('schema_version') is not null as has_tables`.execute(db);
    const [server] = rows;
    if (!server?.may_create) {
      const remedy = "Make the user of `database_url` the database's owner.";
      return { status: "failure", text: "PostgreSQL does not let this user create tables.", remedy };
    }
    const mark = server.has_tables ? await readMark(db) : undefined;
    // With a mark in the database, this only compares.
    if (mark?.folder_id) await needSameFolder(db, dir);
    return judgeFormat(`PostgreSQL ${server.major}`, mark?.version);
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    const remedy = "Mount the `state_dir` that the database's other processes use.";
    return { status: "failure", text: "The database belongs to another state folder.", detail: error.message, remedy };
  } finally {
    await db.destroy();
  }
}

function readMark(db: Db): Promise<{ version: number; folder_id: string | null } | undefined> {
  return db.selectFrom("schema_version").select(["version", "folder_id"]).executeTakeFirst();
}

function judgeFormat(kind: string, format = 0): Finding {
  if (format <= LATEST_FORMAT) return { status: "ok", text: `${kind} answers.` };
  return {
    status: "failure",
    text: `A newer deerbridge wrote the database (format ${format}; this one reads up to ${LATEST_FORMAT}).`,
    remedy: "Upgrade deerbridge.",
  };
}
