// What a method asks to have drawn.

export interface Chart {
  readonly title: string;
  readonly subtitle: string;
  readonly panels: readonly Panel[];
}

export type Panel = Bars | Histogram | Line | PointMap;

export interface Bars {
  readonly kind: "bars";
  readonly name: string;
  readonly measure: string;
  readonly bars: readonly { readonly label: string; readonly value: number }[];
}

export interface Histogram {
  readonly kind: "histogram";
  readonly name: string;
  readonly isDate: boolean;
  readonly bins: readonly { readonly from: number; readonly to: number; readonly count: number }[];
}

export interface Line {
  readonly kind: "line";
  readonly name: string;
  readonly measure: string;
  readonly timeName: string;
  /** In ascending order. */
  readonly times: Float64Array;
  /** NaN where a window has no value. */
  readonly values: Float64Array;
}

export interface PointMap {
  readonly kind: "map";
  readonly latitudes: Float64Array;
  readonly longitudes: Float64Array;
  /** Each point's cluster, the largest being 1 and noise 0. */
  readonly labels: Uint32Array;
  /** By label. */
  readonly sizes: Uint32Array;
}
