import { expect, test } from "vitest";
import { parseCommand } from "../../src/commands/parse.ts";

const table = ["new", "status", "deep-research"].map((name) => ({ name }));

test.for([
  ["/new", "new", ""],
  ["  /NEW  a b ", "new", "a b"],
  ["!status", "status", ""],
  ["／new", "new", ""],
  ["/new: a\nb", "new", "a\nb"],
  ["/deep_research x", "deep-research", "x"],
])("%j is a command", ([text, name, args]) => {
  expect(parseCommand(text, table)).toEqual({ command: { name }, args });
});

test.for(["/usr/bin is full", "!!!", "/", "a /new", "/new/file", "/var is full", "!wow"])(
  "%j is plain text",
  (text) => {
    expect(parseCommand(text, table)).toBeUndefined();
  },
);

test("a near miss gets a suggestion", () => {
  expect(parseCommand("/nwe", table)).toEqual({ suggestion: "new" });
});
