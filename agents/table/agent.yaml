description: Summarises a CSV, TSV or xlsx file, downsamples its time series, clusters its places or ranks its words.
# Left to itself, V8 sizes its heaps by the machine, and spends a second and 80 MB optimising wasm for one picture.
command: [node, --max-old-space-size=200, --max-semi-space-size=2, --liftoff-only, main.mjs]
chat_command: table
accepts:
  - text/csv
  - text/tab-separated-values
  - application/vnd.ms-excel
  - application/vnd.openxmlformats-officedocument.spreadsheetml.sheet
input:
  type: object
  properties:
    method: { type: string, enum: [summary, time_series_downsample, geo_cluster, text_frequency] }
    columns: { type: array, items: { type: string }, description: Found automatically if omitted. }
    window: { type: string, description: "Such as 15min, 1h, 1d, 1w, 1mo." }
    aggregate: { type: string, enum: [mean, sum, min, max, count, first, last] }
    radius_m: { type: number, minimum: 0.01 }
    min_points: { type: integer, minimum: 1 }
limits: { timeout_seconds: 300, memory_mb: 512 }
