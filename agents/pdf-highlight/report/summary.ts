// What the reply, the HTML page and `data` all say about one file.
import { createSuggester } from "../match/suggest.ts";
import type { Findings, SkipReason } from "../search-file.ts";

export interface KeywordCount {
  readonly text: string;
  count: number;
  readonly pages: number[];
}

export interface Summary {
  readonly name: string;
  readonly pageCount: number;
  readonly keywords: readonly (KeywordCount & { readonly suggestions: readonly string[] })[];
  readonly unsearchedPages: readonly number[];
  /** Sentences in plain text. */
  readonly notes: string[];
}

const USE_COMMAS = "Words with spaces between them are one phrase. To mark each word, put commas between them.";

export function summarize(name: string, pageCount: number, keywords: readonly string[], findings: Findings): Summary {
  const counts = keywords.map((text): KeywordCount => ({ text, count: 0, pages: [] }));
  for (const [number, { hits }] of findings.pages) {
    for (const { keyword } of hits) {
      const entry = counts[keyword];
      if (!entry) continue;
      entry.count++;
      if (entry.pages.at(-1) !== number) entry.pages.push(number);
    }
  }
  const hasMiss = counts.some(({ count }) => count === 0);
  const suggest = createSuggester(hasMiss ? Array.from(findings.pages.values(), ({ text }) => text) : []);
  const suggested = counts.map((entry) => ({ ...entry, suggestions: entry.count === 0 ? suggest(entry.text) : [] }));
  const mayBeList = suggested.some(({ text, suggestions }) => text.includes(" ") && suggestions.length > 1);
  return {
    name,
    pageCount,
    keywords: suggested,
    unsearchedPages: [...findings.skipped.keys()].sort((a, b) => a - b),
    notes: [
      ...describeGaps(findings),
      ...(hasMiss ? describeBlanks(findings) : []),
      ...(mayBeList ? [USE_COMMAS] : []),
    ],
  };
}

function describeGaps({ skipped, scannedPages, missingLanguages }: Findings): string[] {
  const packages = missingLanguages.map((language) => `tesseract-ocr-${language.replace("_", "-")}`).join(" and ");
  const explanations: Record<SkipReason, string> = {
    damaged: "The file is damaged there. Save or download it again.",
    out_of_time: "Time ran out. Send that part as a file of its own.",
    no_ocr: `There is no text layer, and I cannot run OCR here. Send a copy with searchable text, or ask the bot's owner to install ${packages} on a Linux host.`,
    no_language: `There is no text layer, and OCR lacks a keyword's language. Ask the bot's owner to install ${packages}.`,
    illegible: "There is no text layer, and OCR found nothing legible. If there are words, send a sharper scan.",
  };
  const notes = [...new Set(skipped.values())].map((reason) => {
    const pages = [...skipped.keys()].filter((number) => skipped.get(number) === reason);
    const isPartial = pages.some((number) => scannedPages.includes(number));
    return `Not ${isPartial ? "fully " : ""}searched: ${formatPages(pages)}. ${explanations[reason]}`;
  });
  if (scannedPages.length > 0) notes.push(`Read by OCR, which can miss words: ${formatPages(scannedPages)}.`);
  return notes;
}

/** A page whose content is lost looks like a blank one, and may be why a word is not found. */
function describeBlanks({ pages, skipped }: Findings): string[] {
  const blanks = [...pages].filter(([number, { text }]) => !skipped.has(number) && text.trim() === "");
  return blanks.length > 0 ? [`Blank: ${formatPages(blanks.map(([number]) => number))}.`] : [];
}

/** "pages 1–3, 7" for ascending numbers. Past `maxRanges`, the rest is only counted. */
export function formatPages(pages: readonly number[], maxRanges = Infinity): string {
  const runs: number[][] = [];
  for (const page of pages) {
    const run = runs.at(-1);
    if (run?.at(-1) === page - 1) run.push(page);
    else runs.push([page]);
  }
  const shown = runs.slice(0, maxRanges).map((run) => (run.length > 2 ? `${run[0]}–${run.at(-1)}` : run.join(", ")));
  const more = runs.slice(maxRanges).flat().length;
  return `${pages.length === 1 ? "page" : "pages"} ${shown.join(", ")}${more > 0 ? ` and ${more} more` : ""}`;
}
