import { type Cell, detach } from "../read/source.ts";

const LONGEST_TEXT = 200;
const asFloat = new Float64Array(1);
const asWords = new Int32Array(asFloat.buffer);

/**
 * Counts the numbers, or the texts, of one column in bounded memory. Counts are exact until it is full. Then it forgets
 * the rarer values, in the manner of Misra and Gries, and a count may fall short by up to `shortfall`.
 *
 * It is a hash table of its own, because a Map took most of the summary's time.
 */
export class Tally {
  shortfall = 0;
  #size = 0;
  /** In the order of arrival: a number or a text's fingerprint, its count, and the text. */
  readonly #keys: Float64Array;
  readonly #counts: Uint32Array;
  readonly #texts: string[] = [];
  /** One more than a key's place in that order, or 0 where the slot is free. */
  readonly #slots: Uint16Array;

  /** `capacity` is a power of two, up to 8,192. */
  constructor(capacity: number) {
    this.#keys = new Float64Array(capacity);
    this.#counts = new Uint32Array(capacity);
    this.#slots = new Uint16Array(4 * capacity);
  }

  /** Null when it is no longer known. */
  get distinct(): number | null {
    return this.shortfall === 0 ? this.#size : null;
  }

  addText(text: string): void {
    const place = this.add(fingerprint(text));
    if (place === this.#texts.length) this.#texts.push(detach(text.slice(0, LONGEST_TEXT)));
  }

  /** Gives the key's place in the order of arrival. */
  add(key: number): number {
    const slot = this.#find(key);
    const place = (this.#slots[slot] ?? 0) - 1;
    if (place >= 0) {
      this.#counts[place] = (this.#counts[place] ?? 0) + 1;
      return place;
    }
    if (this.#size < this.#keys.length) return this.#insert(slot, key, 1);
    this.#forgetRare();
    return this.#insert(this.#find(key), key, 1);
  }

  /** Ties keep the order of the file. A value that a forgotten one might outnumber is left out. */
  commonest(most: number): { value: Cell; count: number }[] {
    return Array.from(this.#counts.subarray(0, this.#size), (count, place) => ({
      value: this.#texts[place] ?? this.#keys[place] ?? 0,
      count,
    }))
      .filter(({ count }) => count > this.shortfall)
      .sort((a, b) => b.count - a.count)
      .slice(0, most);
  }

  /** The key's slot, or the free one where it belongs. */
  #find(key: number): number {
    // Adding 0 turns -0 into 0.
    asFloat[0] = key + 0;
    const mask = this.#slots.length - 1;
    const mixed = Math.imul(asWords[0] ?? 0, 0x85ebca6b) ^ (asWords[1] ?? 0);
    for (let slot = (Math.imul(mixed ^ (mixed >>> 15), 0x9e3779b1) >>> 16) & mask; ; slot = (slot + 1) & mask) {
      const place = this.#slots[slot] ?? 0;
      if (place === 0 || this.#keys[place - 1] === key) return slot;
    }
  }

  #insert(slot: number, key: number, count: number): number {
    this.#keys[this.#size] = key;
    this.#counts[this.#size] = count;
    this.#slots[slot] = ++this.#size;
    return this.#size - 1;
  }

  /** Frees at least half of the room. */
  #forgetRare(): void {
    const size = this.#size;
    let rare = 1;
    while (this.#countAbove(rare) > size / 2) rare *= 2;
    this.#size = 0;
    this.#slots.fill(0);
    for (let place = 0; place < size; place++) {
      const count = this.#counts[place] ?? 0;
      if (count <= rare) continue;
      const key = this.#keys[place] ?? 0;
      const kept = this.#insert(this.#find(key), key, count);
      if (this.#texts.length > 0) this.#texts[kept] = this.#texts[place] ?? "";
    }
    this.#texts.splice(this.#size);
    this.shortfall += rare;
  }

  #countAbove(count: number): number {
    let above = 0;
    for (let place = 0; place < this.#size; place++) if ((this.#counts[place] ?? 0) > count) above++;
    return above;
  }
}

/** 53 bits. A new text shares them with one of those kept about once in 10^12 times. */
function fingerprint(text: string, isNormal = false): number {
  let low = 0x811c9dc5 | 0;
  let high = text.length;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    // An accent counts the same whether it is a character of its own or not.
    if (code >= 0x300 && code < 0x370 && !isNormal) return fingerprint(text.normalize(), true);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul(high ^ code ^ (high >>> 15), 0x5bd1e995);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}
