import type { Tx } from "../store.ts";
import type { Db, Row } from "../tables.ts";

export type Standing = Row<"people">["standing"];

export async function standingOf(db: Db, person: string): Promise<Standing | undefined> {
  return (await db.selectFrom("people").select("standing").where("person", "=", person).executeTakeFirst())?.standing;
}

export async function setStanding({ db, nowMs }: Tx, person: string, standing: Standing, name?: string): Promise<void> {
  const change = { standing, since: nowMs, name: name === undefined ? undefined : JSON.stringify(name) };
  await db
    .insertInto("people")
    .values({ person, ...change })
    .onConflict((conflict) => conflict.column("person").doUpdateSet(change))
    .execute();
}

export async function listPeople(db: Db): Promise<{ person: string; standing: Standing; name?: string }[]> {
  const rows = await db.selectFrom("people").selectAll().orderBy("since").execute();
  return rows.map(({ person, standing, name }) => ({ person, standing, name: name ? JSON.parse(name) : undefined }));
}
