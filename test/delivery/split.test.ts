import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { parseMarkdown } from "../../src/delivery/markdown.ts";
import { split } from "../../src/delivery/split.ts";

const escapeHtml = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** Renders as a platform might: all markup, addresses and escapes take room. */
function render(node) {
  const inner = node.children?.map(render).join("") ?? escapeHtml(node.value ?? node.alt ?? "");
  return node.type === "text" || node.type === "root" ? inner : `<${node.url ?? ""}${node.lang ?? ""}>${inner}</>`;
}

const textOf = (node) => node.children?.map(textOf).join("") ?? node.value ?? node.alt ?? "";
const all = (node, type) => [
  ...(node.type === type ? [node] : []),
  ...(node.children ?? []).flatMap((c) => all(c, type)),
];
const solid = (text) => text.replace(/\s/g, "");
const within = (limit) => (body) => textOf(body).length <= limit;
const pieces = (markdown, fits) => [...split(parseMarkdown(markdown), fits)];
const texts = (markdown, limit) => pieces(markdown, within(limit)).map(textOf);

it("asks once when everything fits", () => {
  const root = parseMarkdown("a\n\nb");
  const fits = vi.fn(() => true);
  expect([...split(root, fits)]).toEqual([root]);
  expect(fits).toHaveBeenCalledOnce();
});

it.each([
  ["a block", "One two three\n\nfour\nfive six seven", ["One two three", "four\nfive six seven"]],
  ["a line", "One two three\nfour. Five six seven", ["One two three", "four. Five six seven"]],
  ["a sentence", "One two three. Four five six", ["One two three.", "Four five six"]],
  [
    "a Chinese sentence",
    "一二三四五六七八九十一二。三四五六七八九十一二",
    ["一二三四五六七八九十一二。", "三四五六七八九十一二"],
  ],
  ["a word", "One two three fourteenth", ["One two three", "fourteenth"]],
  ["a word, when the block is short", "Hi\n\nOne two three four five", ["HiOne two three four", "five"]],
  ["the start of a heading", "One two three\n\n# Four\n\nfive six", ["One two three", "Fourfive six"]],
])("cuts at %s", (_, markdown, expected) => {
  expect(texts(markdown, 20)).toEqual(expected);
});

it("moves a code block whole, and makes several of one that is too long", () => {
  expect(texts("Look\n```\nline one\nline two\n```", 18)).toEqual(["Look", "line one\nline two"]);
  expect(pieces("```py\nif a:\n    b()\n    c()\n```", within(14)).map((piece) => piece.children)).toMatchObject([
    [{ type: "code", lang: "py", value: "if a:\n    b()" }],
    [{ type: "code", lang: "py", value: "    c()" }],
  ]);
});

it("repeats a table's header, and turns a row that is too long into text", () => {
  expect(texts("|H|I|\n|-|-|\n|a|b|\n|c|d|\n|e|f|", 6)).toEqual(["HIabcd", "HIef"]);
  expect(texts("|H|I|\n|-|-|\n|one two|three|\n|c|d|", 10)).toEqual(["H | I", "one two |", "threeHIcd"]);
});

it("keeps a list's numbers, and the emphasis around a cut", () => {
  const lists = pieces("3. aaaa\n4. bbbb\n5. cccc", within(8)).map((piece) => piece.children[0]);
  expect(lists.map((list) => [list.start, list.children.length])).toEqual([
    [3, 2],
    [5, 1],
  ]);
  expect(pieces("**aaa bbb**", within(4)).flatMap((piece) => all(piece, "strong").map(textOf))).toEqual(["aaa", "bbb"]);
});

it("degrades to text what can never fit", () => {
  const url = `https://example.com/${"x".repeat(100)}`;
  const fits = (body) => render(body).length <= 40;
  const read = (markdown) => {
    const result = pieces(markdown, fits);
    expect(result.every(fits)).toBe(true);
    return solid(result.map(textOf).join(""));
  };
  expect(read(`[label](${url}) ![alt](${url})`)).toBe(`label(${url})alt(${url})`);
  expect(read(`e${"\u0301".repeat(700)}`)).toBe(`e${"\u0301".repeat(700)}`);
  expect(read(`${"> ".repeat(20)}deep`)).toBe("deep");
  expect(read(`\`\`\`${"l".repeat(50)}\ncode\n\`\`\``)).toBe("code");
});

it("measures only what the caller takes, and the whole in proportion to its size", () => {
  const measured = (words, take) => {
    let chars = 0;
    let taken = 0;
    const fits = (body) => {
      const { length } = textOf(body);
      chars += length;
      return length <= 2000;
    };
    for (const _ of split(parseMarkdown("слово ".repeat(words)), fits)) if (++taken === take) break;
    return chars - (words * 6 - 1);
  };
  expect(measured(200_000, 6)).toBe(measured(10_000, 6));
  expect(measured(20_000, Infinity)).toBeLessThan(measured(5_000, Infinity) * 4.5);
});

const GRAPHEMES = ["👨‍👩‍👧‍👦", "🇩🇪", "👍🏽", "e\u0301"];
const word = fc.constantFrom("a", "deer", "end.", "мост", "鹿桥。", "a<b", "R&D", "x".repeat(90), ...GRAPHEMES);
const words = fc
  .array(fc.tuple(word, fc.constantFrom(" ", " ", "")), { minLength: 1, maxLength: 40, size: "max" })
  .map((parts) => parts.flat().join("").trim());
const span = fc.oneof(
  words,
  words.map((text) => `**${text}**`),
  words.map((text) => `\`${text}\``),
  fc.constant("[the link](https://example.com/a)"),
);
const line = fc.array(span, { minLength: 1, maxLength: 3 }).map((spans) => spans.join(" "));
const lines = (each) => fc.array(each, { minLength: 1, maxLength: 5 });
const prefixed = (prefix) => lines(line).map((items) => items.map((item) => prefix + item).join("\n"));
const prose = fc.oneof(...["", "- ", "1. ", "> ", "> - ", "## "].map(prefixed));
const block = fc.oneof(
  { weight: 4, arbitrary: prose },
  lines(words).map((items) => `\`\`\`js\n${items.join("\n")}\n\`\`\``),
  lines(fc.constantFrom("|a|мост|", "|R&D|鹿|")).map((rows) => `|HEAD|ER|\n|-|-|\n${rows.join("\n")}`),
);
const documentOf = (each) => fc.array(each, { minLength: 1, maxLength: 6 }).map((blocks) => blocks.join("\n\n"));
const limit = fc.integer({ min: 150, max: 900 });
const runs = { seed: 20_251, numRuns: 60 };

describe.each([
  ["UTF-16 units", (body) => textOf(body).length],
  ["UTF-8 bytes after escaping", (body) => Buffer.byteLength(render(body))],
])("measured in %s", (_, measure) => {
  it("every piece fits, and no text, link or grapheme is lost", () => {
    const property = fc.property(documentOf(block), limit, (markdown, most) => {
      const root = parseMarkdown(markdown);
      const result = [...split(root, (body) => measure(body) <= most)];
      const joined = { children: result };
      const content = (node) => solid(textOf(node)).replaceAll("HEADER", "");
      const count = (trees, text) => trees.reduce((sum, tree) => sum + textOf(tree).split(text).length - 1, 0);
      expect(result.filter((piece) => measure(piece) > most || solid(textOf(piece)) === "")).toEqual([]);
      expect(content(joined)).toBe(content(root));
      expect(all(joined, "link")).toEqual(all(root, "link"));
      for (const table of all(joined, "table")) expect(textOf(table)).toMatch(/^HEADER./);
      for (const grapheme of GRAPHEMES) expect(count(result, grapheme)).toBe(count([root], grapheme));
      expect(root).toEqual(parseMarkdown(markdown));
    });
    fc.assert(property, runs);
  });

  it("pieces of running text are reasonably full", () => {
    const property = fc.property(documentOf(lines(words).map((items) => items.join("\n"))), limit, (markdown, most) => {
      const result = pieces(markdown, (body) => measure(body) <= most);
      for (const piece of result.slice(0, -1)) expect(measure(piece)).toBeGreaterThan(most / 5);
    });
    fc.assert(property, runs);
  });

  it("earlier pieces stay the same as lines are appended", () => {
    const property = fc.property(documentOf(block), limit, fc.nat(), (markdown, most, cut) => {
      const fits = (body) => measure(body) <= most;
      const rows = markdown.split("\n");
      const early = pieces(rows.slice(0, cut % rows.length).join("\n"), fits).slice(0, -1);
      expect(pieces(markdown, fits).slice(0, early.length).map(render)).toEqual(early.map(render));
    });
    fc.assert(property, runs);
  });
});
