const BINS = 32;

/** The range, mean and histogram of numbers, in one pass and constant memory. */
export class Spread {
  count = 0;
  min = Number.POSITIVE_INFINITY;
  max = Number.NEGATIVE_INFINITY;
  #sum = 0;
  /** What rounding took from the sum, after Kahan. */
  #lost = 0;
  #bins = new Float64Array(BINS);
  #firstBin = 0;
  #binWidth = 0;
  readonly #unit: number;

  /** A bin's width is `unit` times a power of two, so that bins merge exactly and hold whole numbers of units. */
  constructor(unit: number) {
    this.#unit = unit;
  }

  get mean(): number {
    return this.#sum / this.count;
  }

  add(value: number): void {
    if (this.count++ === 0)
      this.#binWidth = this.#unit * 2 ** Math.floor(Math.log2(Math.abs(value / this.#unit) || 1e-30) - 40);
    if (value < this.min) this.min = value;
    if (value > this.max) this.max = value;
    const term = value - this.#lost;
    const sum = this.#sum + term;
    this.#lost = sum - this.#sum - term;
    this.#sum = sum;
    let bin = Math.floor(value / this.#binWidth) - this.#firstBin;
    if (bin < 0 || bin >= BINS) {
      this.#refit();
      bin = Math.floor(value / this.#binWidth) - this.#firstBin;
    }
    this.#bins[bin] = (this.#bins[bin] ?? 0) + 1;
  }

  histogram(): { from: number; to: number; count: number }[] {
    return Array.from(this.#bins, (count, bin) => {
      const from = (this.#firstBin + bin) * this.#binWidth;
      return { from, to: from + this.#binWidth, count };
    }).filter(({ count }) => count > 0);
  }

  #refit(): void {
    const old = this.histogram();
    while (Math.floor(this.max / this.#binWidth) - Math.floor(this.min / this.#binWidth) >= BINS) this.#binWidth *= 2;
    this.#firstBin = Math.floor(this.min / this.#binWidth);
    this.#bins.fill(0);
    for (const { from, to, count } of old) {
      const bin = Math.floor((from + to) / 2 / this.#binWidth) - this.#firstBin;
      this.#bins[bin] = (this.#bins[bin] ?? 0) + count;
    }
  }
}
