/** A fixed number of slots, for which people take turns however much each of them has waiting. */
export class Slots {
  /** A Map keeps insertion order, so its first entry is the person whose turn it is. */
  readonly #waiting = new Map<string, (() => void)[]>();
  #free: number;

  constructor(count: number) {
    this.#free = count;
  }

  async use<T>(person: string, work: () => Promise<T>): Promise<T> {
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((grant) => this.#waiting.set(person, [...(this.#waiting.get(person) ?? []), grant]));
    try {
      return await work();
    } finally {
      this.#passOn();
    }
  }

  #passOn(): void {
    for (const [person, grants] of this.#waiting) {
      this.#waiting.delete(person);
      if (grants.length > 1) this.#waiting.set(person, grants.slice(1));
      grants[0]?.();
      return;
    }
    this.#free++;
  }
}
