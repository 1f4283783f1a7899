import { createHash } from "node:crypto";

/** The same seed gives the same numbers. */
export class Random {
  readonly #seed: string;
  #count = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  below(limit: number): number {
    const digest = createHash("sha256")
      .update(`${this.#seed} ${this.#count++}`)
      .digest();
    return Math.floor((digest.readUInt32BE() / 2 ** 32) * limit);
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)] as T;
  }

  bytes(length: number): Buffer {
    return createHash("shake256", { outputLength: length })
      .update(`${this.#seed} ${this.#count++}`)
      .digest();
  }
}
