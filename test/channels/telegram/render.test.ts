import fc from "fast-check";
import type { PhrasingContent, Root } from "mdast";
import { expect, test } from "vitest";
import { withoutEntities } from "../../../channels/telegram/send/entities.ts";
import { fits, render } from "../../../channels/telegram/send/render.ts";
import { parseMarkdown } from "../../../src/delivery/markdown.ts";
import { checkText, detectEntities } from "../../fakes/telegram/rules.ts";

test.each([
  ["# Title\n\n*a* ~~b~~ `c`", "Title\n\na b c", ["bold Title", "italic a", "strikethrough b", "code c"]],
  ["😀 **a *b* c**", "😀 a b c", ["bold a b c", "italic b"]],
  ["**a `b` c**", "a b c", ["bold a ", "code b", "bold  c"]],
  ["```js\nlet a = `<b>`;\n```", "let a = `<b>`;", ["pre let a = `<b>`;"]],
  ["> a\n> > b", "a\n\nb", ["blockquote a\n\nb"]],
  ["- a\n  - b\n- [x] c\n- [ ] d", "• a\n   • b\n☑ c\n☐ d", []],
  ["3. a\n4. b", "3. a\n4. b", []],
  ["[`a`](https://example.com)", "a", ["text_link a"]],
  ["![a cat](https://example.com/c.png)", "a cat", ["text_link a cat"]],
  ["[a](javascript:alert(1))", "a (javascript:alert(1))", []],
  ["[a](http://localhost:3000)", "a (http://localhost:3000)", []],
  ["ann@example.com", "ann@example.com", []],
  ["https://example.com/@ann", "https://example.com/@ann", ["text_link https://example.com/@ann"]],
  ["ask @ann", "ask @ann", ["code @ann"]],
  ["Send /new or /help.", "Send /new or /help.", ["bot_command /new", "bot_command /help"]],
])("renders %j", (source, expectedText, expectedEntities) => {
  const { text, entities } = render(parseMarkdown(source));
  const all = [...entities, ...detectEntities(text, entities)];
  expect(text).toBe(expectedText);
  expect(all.map((e) => `${e.type} ${text.slice(e.offset, e.offset + e.length)}`)).toEqual(expectedEntities);
});

test("measures the rendered text, and counts entities", () => {
  expect(fits(parseMarkdown(`**${"x".repeat(4096)}**`))).toBe(true);
  expect(fits(parseMarkdown("x".repeat(4097)))).toBe(false);
  expect(fits(parseMarkdown("**a** ".repeat(100)))).toBe(true);
  expect(fits(parseMarkdown("**a** ".repeat(101)))).toBe(false);
});

test("any nesting gives entities that Telegram takes, and pings nobody with or without them", () => {
  const value = fc.string({
    unit: fc.constantFrom("@", "ann", "a", "_", " ", "\n", "😀", "\uD83D", "字"),
    maxLength: 4,
  });
  const url = fc.constantFrom("https://a.example/@ann", "http://localhost/@ann", "tg://user?id=1", "@ann", "");
  const { inline } = fc.letrec<{ inline: PhrasingContent[]; node: PhrasingContent }>((tie) => ({
    inline: fc.array(tie("node"), { maxLength: 4 }),
    node: fc.oneof(
      { maxDepth: 4 },
      fc.record({ type: fc.constantFrom("text", "inlineCode", "html"), value }),
      fc.record({ type: fc.constantFrom("strong", "emphasis", "delete"), children: tie("inline") }),
      fc.record({ type: fc.constant("link"), url, children: tie("inline") }),
    ),
  }));
  fc.assert(
    fc.property(inline, (children) => {
      const body: Root = {
        type: "root",
        children: [
          { type: "text", value: "x" },
          { type: "paragraph", children },
        ],
      };
      const formatted = render(body);
      for (const { text, entities } of [formatted, withoutEntities(formatted, 4096)]) {
        checkText(text, entities);
        expect(detectEntities(text, entities).filter(({ type }) => type === "mention")).toEqual([]);
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
});
