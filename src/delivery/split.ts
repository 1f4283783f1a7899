import type { Root } from "mdast";
import { assemble, Boundary, type Fits, isBlank, type Unit, unitsOf } from "./split-units.ts";

const FIRST_PROBE_UNITS = 256;

/**
 * Cuts a body into pieces that each fit one message, and lose nothing but the white space at a cut.
 * A piece depends only on the text up to where it overflows, so it stays the same as more text is appended.
 */
export function* split(root: Root, fits: Fits): Iterable<Root> {
  if (fits(root)) {
    yield root;
    return;
  }
  const source = unitsOf(root, fits);
  const waiting: Unit[] = [];
  const has = (count: number): boolean => {
    while (waiting.length < count) {
      const next = source.next();
      if (next.done) return false;
      waiting.push(next.value);
    }
    return true;
  };
  const fitsFirst = (count: number): boolean => {
    if (!has(count)) return false;
    const units = waiting.slice(0, count);
    return units.findLastIndex((unit) => unit.before === Boundary.Forced) <= 0 && fits(assemble(units));
  };

  while (has(1)) {
    const most = largest(fitsFirst);
    const best = has(most + 1) ? bestCut(waiting, most) : most;
    // Less text can render longer, as when a cut leaves a mark that needs escaping.
    const units = waiting.splice(0, best === most || fitsFirst(best) ? best : most);
    if (!units.every(isBlank)) yield assemble(units);
  }
}

/** The largest count that passes, or 1 if none does. It probes no further than twice the answer. */
function largest(passes: (count: number) => boolean): number {
  let good = 1;
  let bad = FIRST_PROBE_UNITS;
  while (passes(bad)) [good, bad] = [bad, bad * 2];
  while (bad - good > 1) {
    const middle = (good + bad) >>> 1;
    if (passes(middle)) good = middle;
    else bad = middle;
  }
  return good;
}

/** The last of the strongest boundaries that leave the piece at least half as long as it could be. */
function bestCut(units: readonly Unit[], most: number): number {
  let spare = units.slice(0, most).reduce((sum, unit) => sum + unit.text.length, 0) / 2;
  let best = most;
  for (let cut = most - 1; cut > 0; cut--) {
    spare -= units[cut]?.text.length ?? 0;
    if (spare < 0) break;
    if ((units[cut]?.before ?? 0) > (units[best]?.before ?? 0)) best = cut;
  }
  return best;
}
