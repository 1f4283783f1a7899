/** The candidate that `word` most likely misspells, ignoring case, if any is close. The earlier one wins a tie. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = [...word.normalize("NFKC").toLowerCase()];
  let best: string | undefined;
  let allowedEdits = Math.min(3, Math.max(1, Math.floor(typed.length / 3)));
  for (const candidate of candidates) {
    const known = [...candidate.toLowerCase()];
    if (Math.abs(known.length - typed.length) > allowedEdits) continue;
    const edits = countEdits(typed, known);
    if (edits > allowedEdits) continue;
    best = candidate;
    allowedEdits = edits - 1;
  }
  return best;
}

/** An edit inserts, removes or replaces a character, or swaps two neighbours. */
function countEdits(a: readonly string[], b: readonly string[]): number {
  const table: number[][] = [];
  const edits = (i: number, j: number): number => table[i]?.[j] ?? Number.POSITIVE_INFINITY;
  for (let i = 0; i <= a.length; i++) {
    const row = [i];
    table.push(row);
    for (let j = 1; j <= b.length; j++) {
      const replace = edits(i - 1, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1);
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? edits(i - 2, j - 2) + 1 : replace;
      row.push(Math.min(replace, swap, edits(i - 1, j) + 1, edits(i, j - 1) + 1));
    }
  }
  return edits(a.length, b.length);
}
