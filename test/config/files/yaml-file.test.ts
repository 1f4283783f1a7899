import { expect, it } from "vitest";
import { z } from "zod";
import { parseYaml } from "../../../src/config/files/yaml-file.ts";

const schema = z.strictObject({
  description: z.string(),
  limits: z.strictObject({ memory_mb: z.number() }).optional(),
  ids: z.array(z.unknown()).optional(),
});
const parse = (source) => parseYaml(Buffer.from(source), "agent.yaml", schema);
const CLEAN = "description: Ёж 鹿\nlimits:\n  memory_mb: 5\n";

it.each([
  ["a BOM", `\ufeff${CLEAN}`],
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["CR", CLEAN.replaceAll("\n", "\r")],
  ["UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
  ["UTF-16 with no BOM", Buffer.from(CLEAN, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le").swap16()],
  ["no-break spaces", CLEAN.replace("  ", "\u00a0\u00a0").replaceAll(": ", ":\u00a0")],
  ["a tab after the colon", CLEAN.replaceAll(": ", ":\t")],
  ["a Markdown fence around it", `\`\`\`yaml\n${CLEAN}\`\`\`\n`],
  ["smart quotes", CLEAN.replace("Ёж 鹿", "“Ёж 鹿”")],
  ["a Latin-1 comment", Buffer.concat([Buffer.from("# café\n", "latin1"), Buffer.from(CLEAN)])],
])("reads a file with %s", (_, source) => {
  expect(parse(source)).toEqual({ description: "Ёж 鹿", limits: { memory_mb: 5 } });
});

it("keeps curly quotes that are part of the text", () => {
  expect(parse("description: “A” or “B”").description).toBe("“A” or “B”");
});

it("keeps as text the integers that a number would change", () => {
  const { ids } = parse("description: a\nids: [9007199254740991, 9007199254740993, -9007199254740993, 007, 0]");
  expect(ids).toEqual([9007199254740991, "9007199254740993", "-9007199254740993", "007", 0]);
});

it.each([
  ["description: a\nlimits:\n\tmemory_mb: 5", "agent.yaml:3: This line is indented with a tab."],
  ["description: a\ndescription: b", "agent.yaml:2: This key appears twice."],
  ["description: a\nids: [“b, c”]", "agent.yaml:2: This value starts with a curly quote."],
  ["description: a\nids: &loop [*loop]", "agent.yaml:2: A value that starts with *"],
  ["description: Usage: hash", "agent.yaml:1: Check the indentation"],
  [Buffer.from("\ndescription: café", "latin1"), "agent.yaml:2: This is not UTF-8 text."],
  ["", "agent.yaml: description: This key is required."],
  ["description: a\nlimits:\n  memroy_mb: 5", "agent.yaml:3: limits.memroy_mb: Unknown key. Did you mean memory_mb?"],
  ["description: a\ncolour: b", "agent.yaml:2: colour: Unknown key. The keys here are: description, limits, ids."],
  ["#".repeat(2 ** 20 + 1), "larger than 1 MB"],
])("explains mistake %#", (source, message) => {
  expect(() => parse(source)).toThrow(message);
});
