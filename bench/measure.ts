// What a measure is, and the statistics that all measures share.

/** One line of the report. The goal applies to `value / baseline.value`, or without a baseline to `value`. */
export interface Row {
  label: string;
  unit: string;
  value: number;
  baseline?: { name: string; value: number };
  goal?: { atMost: number } | { atLeast: number };
}

export interface Measure {
  /** What selects it in `npm run bench NAME`. */
  name: string;
  /** Runs only when named. */
  optional?: boolean;
  run(): Promise<Row[]>;
}

/** The nearest-rank percentile, with `share` from 0 to 1. */
export function percentile(samples: readonly number[], share: number): number {
  const sorted = [...samples].sort((a, b) => a - b);
  const found = sorted[Math.max(0, Math.ceil(share * sorted.length) - 1)];
  if (found === undefined) throw new Error("There are no samples.");
  return found;
}

export function median(samples: readonly number[]): number {
  return percentile(samples, 0.5);
}

export async function timeMs(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Samples each contender once a round, rotating who goes first, so that noise falls on all alike. */
export async function interleave<Name extends string, Sample = number>(
  rounds: number,
  contenders: Record<Name, () => Promise<Sample>>,
): Promise<Record<Name, Sample[]>> {
  const names = Object.keys(contenders) as Name[];
  const samples = {} as Record<Name, Sample[]>;
  for (const name of names) samples[name] = [];
  for (let round = 0; round < rounds; round++) {
    const first = round % names.length;
    for (const name of [...names.slice(first), ...names.slice(0, first)]) {
      samples[name].push(await contenders[name]());
    }
  }
  return samples;
}
