// The values for `readings` are those of pandas and scikit-learn on the same file.
import { tmpdir } from "node:os";
import { expect, test } from "vitest";
import { dbscan } from "../../../agents/table/methods/dbscan.ts";
import { Tally } from "../../../agents/table/methods/tally.ts";
import { readRequest } from "../../../agents/table/request.ts";
import { AGENT_DIR, runTable } from "./run.ts";
import { readings } from "./samples.ts";

const READINGS = readings(2000);

test("summarises", async () => {
  const { data, names } = await runTable(READINGS);
  expect(data.columns.slice(0, 4)).toMatchObject([
    { name: "time", type: "date", min: "2024-01-29", max: "2024-02-07 17:13:00", mean: "2024-02-02 20:36:30" },
    { type: "text", distinct: 3, commonest: { 0: { value: "Berlin", count: 984 } } },
    { type: "number", missing: 37, min: -5.35, max: 13.86, mean: expect.closeTo(4.088446255731024, 12) },
    { commonest: { 0: { value: 0, count: 151 } } },
  ]);
  expect(names).toEqual(["t-summary.csv", "t-summary.png"]);
});

test.for([
  ["1d", "2024-01-30,4.01349753694581"],
  ["1d sum", "2024-01-30,814.74"],
  ["1d min", "2024-01-30,-4.06"],
  ["1d max", "2024-01-30,11.59"],
  ["1d count", "2024-01-30,203"],
  ["1d first", "2024-01-30,1.32"],
  ["1d last", "2024-01-30,-1.95"],
  ["1w", "2024-02-05,4.27518115942029"],
  ["monthly", "2024-02-01,4.1170618556701"],
])("downsamples by %s", async ([words, second]) => {
  const { lines } = await runTable(READINGS, `downsample ${words} temperature`);
  const [[start, value], [expectedStart, expected]] = [lines("t-downsampled.csv")[2].split(","), second.split(",")];
  expect([start, Number(value)]).toEqual([expectedStart, expect.closeTo(Number(expected), 11)]);
});

test("clusters", async () => {
  const { data } = await runTable(READINGS, "", { method: "geo_cluster", radius_m: 900, min_points: 20 });
  expect([data.noise, ...data.clusters.map(({ points }) => points)]).toEqual([219, 880, 490, 411]);
});

test("joins points across a pole and the date line, and keeps two dense spots apart", () => {
  const points = [
    [89.999, 0],
    [89.999, 180],
    [10, 179.999],
    [10, -179.999],
    [10, 179.99],
  ];
  for (let copy = 0; copy < 50_000; copy++) points.push([0, 0], [0, 0.00451]);
  const [latitudes, longitudes] = [0, 1].map((axis) => Float64Array.from(points, (point) => point[axis]));
  const labels = dbscan({ latitudes, longitudes }, 500, 2);
  expect([...labels.subarray(0, 7), ...labels.subarray(-2)]).toEqual([1, 1, 2, 2, 0, 3, 4, 3, 4]);
});

test("ranks the words of the one column of sentences", async () => {
  const { data } = await runTable(READINGS, "words");
  expect(data.words.slice(0, 2)).toMatchObject([
    { word: "delivery", tfidf: expect.closeTo(0.29471399075, 8) },
    { word: "late", tfidf: expect.closeTo(0.1673765501, 8) },
  ]);
});

test("cuts Chinese into words, and explains labels for which the sandbox shows no font", async () => {
  const permission = process.allowedNodeEnvironmentFlags.has("--permission")
    ? "--permission"
    : "--experimental-permission";
  const flags = [
    permission,
    `--allow-fs-read=${AGENT_DIR}`,
    `--allow-fs-read=${tmpdir()}`,
    `--allow-fs-write=${tmpdir()}`,
  ];
  const { data } = await runTable("note\n物流和包装\n物流的价格\n", "words", {}, flags);
  expect(data.words.map(({ word }) => word)).toEqual(["物流", "包装", "价格"]);
  expect(data.text).toContain("\\[1\\] “物流”");
});

test("asks for what is missing or ambiguous, and remembers the answers", async () => {
  const csv = "sent,paid,n\n01/02/2024,03/02/2024,1\n01/03/2024,03/03/2024,2\n";
  let output = await runTable(csv, "downsample sum");
  for (const [question, answer] of [
    ["Which column", "Paid"],
    ["How long", "1 month"],
    ["day first", "month first"],
  ]) {
    expect(output.question).toContain(question);
    output = await runTable(csv, answer, { state: output.state });
  }
  expect(output.lines("t-downsampled.csv")).toEqual(["paid,n,rows", "2024-03-01,3,2"]);
  expect((await runTable(READINGS, "words coments")).question).toContain("“coments”");
});

test("keeps formulas and Markdown as text", async () => {
  const { data, lines } = await runTable("=a,*b*\n@x,-1\n@x,-1\n");
  expect(lines("t-summary.csv").slice(1)).toEqual(["'=a,text,0,1,,,,'@x,2,,,,", "*b*,number,0,1,-1,-1,-1,-1,2,,,,"]);
  expect(data.text).toContain("**\\*b\\***");
});

test("a full tally still finds a common value that starts late", () => {
  const tally = new Tally(64);
  for (let row = 0; row < 10_000; row++) tally.addText(row > 5000 && row % 2 ? "late" : `id ${row}`);
  expect([tally.distinct, tally.commonest(3)]).toEqual([null, [{ value: "late", count: 2500 }]]);
});

test.for([
  ["cluster 1,5 km min 3", { method: "geo_cluster", radius_m: 1500, min_points: 3 }],
  ["Cluster 1,000m", { radius_m: 1000 }],
  ['resample 15 min max sheet "Q 1"', { window: "15 min", aggregate: "max", sheet: "Q 1" }],
])("understands %s", ([text, request]) => {
  expect(readRequest({ text }).request).toMatchObject(request);
});
