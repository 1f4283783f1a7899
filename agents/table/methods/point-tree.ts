const LEAF_POINTS = 16;

/**
 * A k-d tree over points in space, which it reorders in place. Node 1 is the root, and node n has the children 2n and
 * 2n + 1, each with half of its points. A point is known by its place in that order.
 */
export class PointTree {
  /** The original index of each place. */
  readonly indexes: Uint32Array;
  readonly #xyz: Float64Array;
  /** For each node, the least and greatest x, y and z. */
  readonly #boxes: Float64Array;
  readonly #untaken: Uint32Array;
  readonly #isTaken: Uint8Array;
  readonly #reachSquared: number;

  constructor(xyz: Float64Array, reach: number) {
    const size = xyz.length / 3;
    const nodes = 2 ** (1 + Math.ceil(Math.log2(Math.max(1, size / LEAF_POINTS))));
    this.indexes = new Uint32Array(size).map((_, index) => index);
    this.#xyz = xyz;
    this.#boxes = new Float64Array(6 * nodes);
    this.#untaken = new Uint32Array(nodes);
    this.#isTaken = new Uint8Array(size);
    this.#reachSquared = reach * reach;
    this.#build(1, 0, size);
  }

  /** Counts the points within reach, itself too, but stops at `enough`: a dense spot costs no more than a sparse one. */
  countNear(place: number, enough: number, node = 1, start = 0, end = this.indexes.length): number {
    if (this.#gapSquared(place, node) > this.#reachSquared) return 0;
    if (end - start <= LEAF_POINTS) {
      let count = 0;
      for (let other = start; other < end; other++) if (this.#isNear(place, other)) count++;
      return count;
    }
    if (enough > LEAF_POINTS && this.#spanSquared(place, node) <= this.#reachSquared) return end - start;
    const middle = (start + end) >> 1;
    if (place < middle) {
      const count = this.countNear(place, enough, 2 * node, start, middle);
      return count >= enough ? count : count + this.countNear(place, enough - count, 2 * node + 1, middle, end);
    }
    const count = this.countNear(place, enough, 2 * node + 1, middle, end);
    return count >= enough ? count : count + this.countNear(place, enough - count, 2 * node, start, middle);
  }

  /** Visits the points within reach that no earlier call has visited, and counts them. */
  takeNear(place: number, visit: (place: number) => void, node = 1, start = 0, end = this.indexes.length): number {
    const untaken = this.#untaken[node] ?? 0;
    if (untaken === 0 || this.#gapSquared(place, node) > this.#reachSquared) return 0;
    let taken = 0;
    if (end - start > LEAF_POINTS) {
      const middle = (start + end) >> 1;
      taken =
        this.takeNear(place, visit, 2 * node, start, middle) + this.takeNear(place, visit, 2 * node + 1, middle, end);
    } else {
      for (let other = start; other < end; other++) {
        if (this.#isTaken[other] || !this.#isNear(place, other)) continue;
        this.#isTaken[other] = 1;
        taken++;
        visit(other);
      }
    }
    this.#untaken[node] = untaken - taken;
    return taken;
  }

  #at(place: number, axis: number): number {
    return this.#xyz[3 * place + axis] ?? 0;
  }

  #isNear(a: number, b: number): boolean {
    let sum = 0;
    for (let axis = 0; axis < 3; axis++) sum += (this.#at(a, axis) - this.#at(b, axis)) ** 2;
    return sum <= this.#reachSquared;
  }

  /** To the nearest point of the node's box. */
  #gapSquared(place: number, node: number): number {
    let sum = 0;
    for (let axis = 0; axis < 3; axis++) {
      const value = this.#at(place, axis);
      const below = (this.#boxes[6 * node + axis] ?? 0) - value;
      const above = value - (this.#boxes[6 * node + 3 + axis] ?? 0);
      if (below > 0) sum += below * below;
      else if (above > 0) sum += above * above;
    }
    return sum;
  }

  /** To the farthest corner of the node's box. */
  #spanSquared(place: number, node: number): number {
    let sum = 0;
    for (let axis = 0; axis < 3; axis++) {
      const value = this.#at(place, axis);
      sum +=
        Math.max(value - (this.#boxes[6 * node + axis] ?? 0), (this.#boxes[6 * node + 3 + axis] ?? 0) - value) ** 2;
    }
    return sum;
  }

  #build(node: number, start: number, end: number): void {
    let [widestAxis, widest] = [0, 0];
    for (let axis = 0; axis < 3; axis++) {
      let least = Number.POSITIVE_INFINITY;
      let greatest = Number.NEGATIVE_INFINITY;
      for (let place = start; place < end; place++) {
        const value = this.#at(place, axis);
        if (value < least) least = value;
        if (value > greatest) greatest = value;
      }
      this.#boxes[6 * node + axis] = least;
      this.#boxes[6 * node + 3 + axis] = greatest;
      if (greatest - least > widest) [widestAxis, widest] = [axis, greatest - least];
    }
    this.#untaken[node] = end - start;
    if (end - start <= LEAF_POINTS) return;
    const middle = (start + end) >> 1;
    this.#partition(widestAxis, start, end - 1, middle);
    this.#build(2 * node, start, middle);
    this.#build(2 * node + 1, middle, end);
  }

  /** Quickselect. A random pivot keeps it linear on any order of rows, and changes no result. */
  #partition(axis: number, first: number, last: number, middle: number): void {
    while (first < last) {
      const pivot = this.#at(first + Math.floor(Math.random() * (last - first + 1)), axis);
      let left = first;
      let right = last;
      while (left <= right) {
        while (this.#at(left, axis) < pivot) left++;
        while (this.#at(right, axis) > pivot) right--;
        if (left <= right) this.#swap(left++, right--);
      }
      if (middle <= right) last = right;
      else if (middle >= left) first = left;
      else return;
    }
  }

  #swap(a: number, b: number): void {
    for (let axis = 0; axis < 3; axis++) {
      const value = this.#at(a, axis);
      this.#xyz[3 * a + axis] = this.#at(b, axis);
      this.#xyz[3 * b + axis] = value;
    }
    const index = this.indexes[a] ?? 0;
    this.indexes[a] = this.indexes[b] ?? 0;
    this.indexes[b] = index;
  }
}
