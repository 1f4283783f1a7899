import type { Tx } from "../../store.ts";
import type { Db } from "../../tables.ts";

export const MAX_FACTS = 50;

export interface Fact {
  readonly id: number;
  readonly text: string;
}

/** Oldest first. People and models name a fact by its place in this list, counted from 1. */
export async function factsOf(db: Db, person: string): Promise<Fact[]> {
  const rows = await db.selectFrom("memories").selectAll().where("person", "=", person).orderBy("id").execute();
  return rows.map(({ id, fact }) => ({ id, text: JSON.parse(fact) }));
}

export async function addFact({ db }: Tx, person: string, text: string): Promise<void> {
  await db
    .insertInto("memories")
    .values({ person, fact: JSON.stringify(text) })
    .execute();
}

export async function dropFacts({ db, signal }: Tx, facts: readonly Fact[]): Promise<void> {
  for (const { id } of facts) await db.deleteFrom("memories").where("id", "=", id).execute();
  signal({ type: "erased" });
}
