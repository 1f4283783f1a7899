import { readFileSync, statSync } from "node:fs";
import { z } from "zod";
import { decodeText } from "../../config/files/decode.ts";
import { parseYaml } from "../../config/files/yaml-file.ts";

/** DeerFlow's folders within /mnt/skills. Here each is another name for /mnt/skills itself. */
export const SKILL_GROUPS: readonly string[] = ["public", "custom"];

const MAX_BYTES = 1024 * 1024;

const frontMatter = z.looseObject({
  name: z
    .string()
    .trim()
    .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]{0,63}$/u, 'Use at most 64 letters, digits, "-" and "_".')
    .refine((name) => !SKILL_GROUPS.includes(name.toLowerCase()), "This name is kept for a folder. Choose another."),
  description: z.string().trim().min(1).max(4096),
});

/** Reads a SKILL.md. An error names `label` and the line. */
export function readSkillFile(path: string, label: string): { name: string; description: string; body: string } {
  const stats = statSync(path);
  if (!stats.isFile() || stats.size > MAX_BYTES) throw new Error(`${label}: It must be a file of at most 1 MB.`);
  const lines = decodeText(readFileSync(path), label).split("\n");
  const isFence = (line = ""): boolean => line.trimEnd() === "---";
  const start = Math.max(
    0,
    lines.findIndex((line) => line.trim() !== ""),
  );
  if (!isFence(lines[start]?.trimStart())) {
    throw new Error(`${label}:${start + 1}: Start with a line of ---, then name and description, then --- again.`);
  }
  const end = lines.findIndex((line, index) => index > start && isFence(line));
  if (end < 0) throw new Error(`${label}:${start + 1}: This --- is never closed. Add a line of --- after the keys.`);
  // Blank lines take the place of what comes before, so that line numbers hold.
  const yaml = "\n".repeat(start + 1) + lines.slice(start + 1, end).join("\n");
  const { name, description } = parseYaml(Buffer.from(yaml), label, frontMatter);
  return {
    name,
    description: description.replace(/\s+/g, " "),
    body: lines
      .slice(end + 1)
      .join("\n")
      .trim(),
  };
}
