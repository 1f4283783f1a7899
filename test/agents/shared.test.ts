import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect, test } from "vitest";
import { stopAfter } from "../../agents/shared/deadline.ts";
import { escapeMarkdown } from "../../agents/shared/markdown.ts";

test("escaped text parses back as itself", () => {
  const text = fc.string({ unit: fc.constantFrom(..."a1 \\`*_~[]()<>&;|#!-+=.:"), minLength: 1 });
  const property = fc.property(text, (raw) => {
    const value = raw.replace(/ +/g, " ").trim();
    fc.pre(value !== "");
    expect(fromMarkdown(escapeMarkdown(raw)).children).toMatchObject([
      { type: "paragraph", children: [{ type: "text", value }] },
    ]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("work that overruns is stopped, and other work gives its result or its error", () => {
  const endMs = Date.now() + 20_000;
  const overrun = () => {
    while (Date.now() < endMs);
    return "finished";
  };
  expect(stopAfter(20, overrun)).toBeUndefined();
  expect(stopAfter(20_000, () => "done")).toBe("done");
  expect(() => stopAfter(20_000, () => JSON.parse("{"))).toThrow(SyntaxError);
});
