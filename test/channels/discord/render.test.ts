import fc from "fast-check";
import { expect, test } from "vitest";
import { fits, render } from "../../../channels/discord/send/render.ts";
import { parseMarkdown } from "../../../src/delivery/markdown.ts";
import { split } from "../../../src/delivery/split.ts";
import { visibleText } from "../../fakes/discord/rules.ts";

test.each([
  ["**重要：**请看 *a* ~~b~~", "**重要：**请看 *a* ~~b~~"],
  ["| a | b |\n|-|-|\n| 1 | 2 |", "```\na  b\n-  -\n1  2\n```"],
  ["[docs](https://a.example/x_(y)) https://a.example/", "[docs](<https://a.example/x_%28y%29>) <https://a.example/>"],
  ["[a](javascript:x)", "a (javascript:x)"],
  ["1. a\n   - b\n2. c", "1. a\n   - b\n2. c"],
  ["> a\n>> b", "> a\n> \n> b"],
  ["#### deep", "**deep**"],
  ["````\n```\n````", "```\n`\u200b`\u200b`\n```"],
  ["<@&1> ||x||\n-# y", "\\<@&1> \\|\\|x\\|\\|\n\\-# y"],
])("renders %j", (source, rendered) => {
  expect(render(parseMarkdown(source))).toBe(rendered);
});

test("text stays text, whatever marks it holds", () => {
  const unit = fc.constantFrom(..."*_~`|\\[]()<>#-: \na1.", "<@1>", "https://a.example", "@everyone");
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 30 }), (value) => {
      const body = { type: "root", children: [{ type: "paragraph", children: [{ type: "text", value }] }] };
      expect(visibleText(render(body))).toBe(value.trim());
    }),
    { seed: 3, numRuns: 500 },
  );
});

test("every piece fits, and no text is lost", () => {
  const words = fc
    .tuple(fc.constantFrom("word ", "字", "😀", "snake_case ", "x"), fc.integer({ min: 1, max: 900 }))
    .map(([word, count]) => word.repeat(count).trim());
  const forms = ["%", "**%**", "# %", "> %", "- %\n- %", "```js\n%\n```", "`%`", "[%](https://1.2.3.4/)"];
  const block = fc.tuple(fc.constantFrom(...forms), words);
  const letters = (text) => text.replace(/<?https:\S+/g, "").replace(/[^\p{L}😀_]/gu, "");
  fc.assert(
    fc.property(fc.array(block, { minLength: 1, maxLength: 4 }), (blocks) => {
      const source = blocks.map(([form, text]) => form.replaceAll("%", text)).join("\n\n");
      const pieces = [...split(parseMarkdown(source), fits)].map(render);
      for (const piece of pieces) expect(piece.length).toBeLessThanOrEqual(2000);
      expect(letters(pieces.map(visibleText).join(" "))).toBe(letters(source.replaceAll("```js", "")));
    }),
    { seed: 3, numRuns: 40 },
  );
});
