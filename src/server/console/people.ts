import type { TaskRequest } from "../../store/records/tasks.ts";
import type { Db } from "../../store/tables.ts";
import type { Person } from "./api.ts";

/** Tasks have no index by person, so only this many of the latest are searched. */
const TASKS_SEARCHED = 10_000;

/** Gives each of these people the name that they last wrote under, if that was lately. */
export async function namer(db: Db, ids: readonly string[]): Promise<(id: string) => Person> {
  const wanted = new Set(ids);
  const lately = db.selectFrom("tasks").select(["id", "person"]).orderBy("id", "desc").limit(TASKS_SEARCHED);
  const latest = db
    .selectFrom(lately.as("lately"))
    .select((row) => row.fn.max("id").as("id"))
    .groupBy("person");
  const rows = await db.selectFrom("tasks").select(["person", "request"]).where("id", "in", latest).execute();
  const names = new Map(
    rows
      .filter(({ person }) => wanted.has(person))
      .map(({ person, request }) => [person, (JSON.parse(request) as TaskRequest).senderName]),
  );
  return (id) => ({ id, name: names.get(id) });
}
