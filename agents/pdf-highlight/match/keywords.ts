import { formatCount } from "../../shared/count.ts";
import { Failure } from "../../shared/protocol.ts";
import { LIMITS } from "../limits.ts";
import { foldToString } from "./fold.ts";

const SEPARATORS = ",;\\n\\r，；、،؛";
/** Phones and word processors pair quotes in their own ways, so the double quotes all close one another. */
const QUOTED = `["“”„]([^"“”\\n]*)["“”]|«([^»\\n]*)»|「([^」\\n]*)」`;
/** A quote opens only where a keyword or a word starts, so the marks in `5" or 7"` are text. */
const TOKEN = new RegExp(`${QUOTED}|((?:(?!\\s(?:${QUOTED}))[^${SEPARATORS}])+)`, "g");

/** Splits what a person typed. */
export function parseKeywords(text: string): string[] {
  return Array.from(text.matchAll(TOKEN), ([, double, angled, cornered, bare]) =>
    (double ?? angled ?? cornered ?? bare ?? "").trim().replace(/^["“„«「](?=[^"“”»」]+$)/, ""),
  );
}

/** Drops blanks and repeats, and refuses a list above the limits. */
export function checkKeywords(keywords: readonly string[]): string[] {
  const byFolded = new Map<string, string>();
  for (const keyword of keywords) {
    const folded = foldToString(keyword);
    if (folded !== "" && !byFolded.has(folded)) byFolded.set(folded, keyword.trim());
  }
  const refuse = (count: number, limit: number, unit: string): void => {
    if (count <= limit) return;
    const sizes = `The list has ${formatCount(count, unit)}, and the limit is ${formatCount(limit, unit)}.`;
    throw new Failure("too_many_keywords", `${sizes} Send it in parts.`);
  };
  refuse(byFolded.size, LIMITS.keywords, "keyword");
  refuse([...byFolded.keys()].join("").length, LIMITS.keywordCharacters, "character");
  return [...byFolded.values()];
}
