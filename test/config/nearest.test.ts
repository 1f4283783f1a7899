import { expect, it } from "vitest";
import { nearest } from "../../src/config/nearest.ts";

it.each([
  ["nwe", "new"],
  ["ｎｅｗ", "new"],
  ["NEW", "new"],
  ["stauts", "status"],
  ["model", "model"],
  ["modelz", "models"],
  ["higlihgt", "highlight"],
  ["usr", undefined],
  ["", undefined],
  ["n".repeat(100_000), undefined],
])("finds the nearest word, case %#", (word, expected) => {
  expect(nearest(word, ["new", "status", "stop", "models", "model", "highlight"])).toBe(expected);
});
