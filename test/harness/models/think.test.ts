import fc from "fast-check";
import { expect, it } from "vitest";
import { VisibleText } from "../../../src/harness/models/think.ts";

it.each([
  ["<think>secret</think>\n\nYes", "Yes"],
  ["\n<thinking>a `secret</thinking>Yes", "Yes"],
  ["A <think>secret</think>B<think>secret</think> C", "A B C"],
  ["<think>secret, never closed", ""],
  ["Yes <think>secret</thi", "Yes"],
  ["a `secret</think>Yes", "Yes", true],
  ["No block at all", "No block at all", true],
  ["<think>secret</think>Yes</think>!", "Yes!"],
  ["1 < 2, <b>, <thin> and <", "1 < 2, <b>, <thin> and <"],
  ["Strip `<think>` and `</think>`.", "Strip `<think>` and `</think>`."],
  ["```\n<think>\n```\n<think>secret</think>Done", "```\n<think>\n```\nDone"],
  ["A stray `\n<think>secret</think>Done", "A stray `\nDone"],
])("%j becomes %j, however it is cut", (written, expected, mayStartThinking = false) => {
  const property = fc.property(fc.infiniteStream(fc.integer({ min: 1, max: 12 })), (sizes) => {
    const visible = new VisibleText(mayStartThinking, (text) => expect(expected.startsWith(text.trimEnd())).toBe(true));
    for (let rest = written; rest; ) {
      const size = sizes.next().value;
      visible.add(rest.slice(0, size));
      rest = rest.slice(size);
    }
    expect(visible.end()).toBe(expected);
  });
  fc.assert(property, { seed: 1 });
});
