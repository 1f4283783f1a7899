import { type Cell, detach } from "../read/source.ts";

const LONGEST_VALUE = 200;

/**
 * Counts values in bounded memory. Counts are exact until it is full. Then it forgets the rarer values, in the manner
 * of Misra and Gries, and a count may fall short by up to `shortfall`.
 */
export class Tally {
  shortfall = 0;
  #entries = new Map<Cell, { count: number }>();
  #capacity: number;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /** Null when it is no longer known. */
  get distinct(): number | null {
    return this.shortfall === 0 ? this.#entries.size : null;
  }

  add(value: Cell): void {
    const key = typeof value === "string" && value.length > LONGEST_VALUE ? value.slice(0, LONGEST_VALUE) : value;
    const entry = this.#entries.get(key);
    if (entry) {
      entry.count++;
      return;
    }
    if (this.#entries.size >= this.#capacity) this.#forgetRare();
    this.#entries.set(typeof key === "string" ? detach(key) : key, { count: 1 });
  }

  /** Ties keep the order of the file. A value that a forgotten one might outnumber is left out. */
  commonest(most: number): { value: Cell; count: number }[] {
    return Array.from(this.#entries, ([value, { count }]) => ({ value, count }))
      .filter(({ count }) => count > this.shortfall)
      .sort((a, b) => b.count - a.count)
      .slice(0, most);
  }

  #forgetRare(): void {
    const counts = new Uint32Array(this.#entries.size);
    let at = 0;
    for (const { count } of this.#entries.values()) counts[at++] = count;
    const median = counts.sort()[counts.length >> 1] ?? 1;
    const kept = new Map<Cell, { count: number }>();
    this.#entries.forEach((entry, value) => {
      if (entry.count > median) kept.set(value, entry);
    });
    this.#entries = kept;
    this.shortfall += median;
  }
}
