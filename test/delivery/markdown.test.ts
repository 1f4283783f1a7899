import fc from "fast-check";
import { expect, it } from "vitest";
import { parseMarkdown } from "../../src/delivery/markdown.ts";

function shape(node) {
  if (node.type === "text") return node.value;
  return `<${[node.type, node.url].filter(Boolean).join(" ")}>${node.value ?? node.alt ?? node.children?.map(shape).join("") ?? ""}</>`;
}
const parsed = (markdown) => parseMarkdown(markdown).children.map(shape).join("");

it.each([
  ["one\r\ntwo", "one\ntwo"],
  ["~5 to ~10~ and ~~gone~~", "~5 to ~10~ and <delete>gone</>"],
  ["**注意：**这是", "<strong>注意：</>这是"],
  ["See https://a.example/x.", "See <link https://a.example/x>https://a.example/x</>."],
  [
    "[*a*][R] ![b][r]\n\n[r]: https://a.example",
    "<link https://a.example><emphasis>a</></> <image https://a.example>b</>",
  ],
  ["[error]: timeout", "[error]: timeout"],
  ["\ufeff[error]: timeout", "[error]: timeout"],
  ["<div>\n**a** <!-- b -->", "<div>\n<strong>a</> <!-- b -->"],
])("reads %j", (markdown, inline) => {
  expect(parsed(markdown)).toBe(`<paragraph>${inline}</>`);
});

it("turns footnotes into text", () => {
  expect(parsed("Fact[^1]\n\n[^1]: Source")).toBe("<paragraph>Fact[1]</><paragraph>[1] Source</>");
});

it("reads tables and task lists", () => {
  expect(parseMarkdown("|a|\n|-|\n|b|\n\n- [x] done").children).toMatchObject([
    { type: "table" },
    { type: "list", children: [{ checked: true }] },
  ]);
});

it("gives an empty tree for no text", () => {
  expect(parseMarkdown(" \n")).toEqual({ type: "root", children: [] });
});

it("formats all of a long, ordinary answer", () => {
  const section = "## Part\n\nSome **bold** text, `code` and a [link](https://a.example).\n\n1. one\n   - *two*\n\n";
  const { children } = parseMarkdown(`${section.repeat(300)}\`\`\`\n${"a[*]".repeat(5000)}\n\`\`\``);
  expect(children).toHaveLength(901);
  expect(children.at(-1).type).toBe("code");
});

it.each([
  ["brackets", `${"[".repeat(30_000)}a${"]".repeat(30_000)}`],
  ["quotes", `${">".repeat(20_000)}a`],
  ["quotes that parse quickly but nest deeply", `${">".repeat(60)}a`],
  ["lists", `${"- ".repeat(20_000)}a`],
  ["stars", `${"*".repeat(30_000)}a${"*".repeat(30_000)}`],
  ["unclosed titles", `${"[a](b (".repeat(300)}${"a".repeat(70_000)}`],
  ["false addresses", "www.a_".repeat(10_000)],
  ["dots after an address", `https://a.example/${".".repeat(70_000)}a`],
])("keeps a tangle of %s as plain text", (_, tangle) => {
  expect(parsed(tangle)).toBe(`<paragraph>${tangle}</>`);
});

it("formats what comes before a tangle", () => {
  const tangle = "[".repeat(9000);
  expect(parsed(`# Title\n\n${tangle}`)).toBe(`<heading>Title</><paragraph>${tangle}</>`);
});

it("formats the start of a megabyte, and keeps the rest", () => {
  const result = parsed("Some **bold** text.\n\n".repeat(50_000));
  expect(result).toMatch(/^<paragraph>Some <strong>bold/);
  expect(result.match(/bold/g)).toHaveLength(50_000);
});

it("reads a text the same whether or not something else in it calls for GFM", () => {
  const marks = [
    "a",
    " ",
    "\n",
    "*",
    "-",
    ":",
    "|",
    "~~",
    "[x]",
    "- ",
    "WWW.",
    "http://",
    "a.example",
    "@",
    "\n:-",
    "\n-:",
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...marks), { maxLength: 6 }), (parts) => {
      const text = parts.join("");
      expect(parseMarkdown(text).children).toEqual(parseMarkdown(`@\n\n${text}`).children.slice(1));
    }),
    { seed: 1, numRuns: 300 },
  );
});
