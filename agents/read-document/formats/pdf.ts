// Reads the text layer first, which is quick, and then the scans.
import type { AgentFile } from "../../../src/contract/agent.ts";
import { formatCount } from "../../shared/count.ts";
import { stopAfter } from "../../shared/deadline.ts";
import { LOCKED, type Pdf, withPage, withPdf } from "../../shared/pdf/document.ts";
import { addFieldValues, withForm } from "../../shared/pdf/fields.ts";
import { readGlyphs } from "../../shared/pdf/glyphs.ts";
import { findReadings } from "../../shared/pdf/layout.ts";
import { repairGlyphs } from "../../shared/pdf/repair.ts";
import { Failure, reportProgress } from "../../shared/protocol.ts";
import { isScan } from "../../shared/scan/detect.ts";
import { chooseLanguages } from "../../shared/scan/languages.ts";
import { listLanguages, recognize } from "../../shared/scan/tesseract.ts";
import { type Converted, lockedFile } from "../document.ts";

interface Page {
  readonly number: number;
  text: string;
  state: "text" | "ocr" | keyof typeof UNREAD;
}

const UNREAD = {
  damaged: "damaged. Save or download the file again",
  late: "out of time. Split the file, and send the parts",
  scan: "scanned, and OCR is not available. Send a copy with text, or ask the operator to install tesseract",
  illegible: "a picture, or a scan that OCR cannot make out. Send a sharper copy, or one with text",
} as const;
const TEXT_MS = 60_000;
const SCANS_MS = 100_000;
/** Each further language slows OCR down. */
const MOST_LANGUAGES = 4;

export function readPdf(file: AgentFile): Converted {
  const pages = readPages(file);
  const notes = Object.entries(UNREAD).flatMap(([state, reason]) => note("Could not read", pages, state, `${reason}.`));
  if (pages.every(({ text }) => text === "")) {
    throw new Failure("no_text", `I found no text in ${file.name}. ${notes.join(" ") || "Its pages are blank."}`);
  }
  const sections = pages.map(({ number, text, state }) => {
    const remark = state === "text" ? "" : state === "ocr" ? ", read by OCR" : text ? ", read in part" : ", not read";
    return `[Page ${number}${remark}]\n\n${text}\n`;
  });
  notes.push(...note("OCR read", pages, "ocr", "expect some mistakes."));
  return { markdown: sections.join("\n"), kind: `a PDF of ${formatCount(pages.length, "page")}`, notes };
}

function readPages(file: AgentFile): Page[] {
  try {
    return withPdf(file, "", (pdf) => {
      const pages = withForm(pdf, (form) => readTextLayer(pdf, form));
      if (pages.some(({ state }) => state === "scan")) readScans(pdf, pages, file.name);
      return pages;
    });
  } catch (error) {
    throw error instanceof Failure && error.code === LOCKED ? lockedFile(file) : error;
  }
}

function readTextLayer(pdf: Pdf, form: number): Page[] {
  const pages = Array.from({ length: pdf.pageCount }, (_, at): Page => ({ number: at + 1, text: "", state: "late" }));
  stopAfter(TEXT_MS, () => {
    for (const page of pages) {
      const state = withPage(pdf, page.number, (handle) => {
        const glyphs = repairGlyphs(readGlyphs(handle));
        page.text = tidy(findReadings(addFieldValues(glyphs, form, handle))[0].text);
        return isScan(handle, glyphs) ? "scan" : "text";
      });
      page.state = state ?? "damaged";
    }
  });
  return pages;
}

function readScans(pdf: Pdf, pages: readonly Page[], fileName: string): void {
  const installed = listLanguages()?.filter((language) => /^[a-z_]+$/.test(language) && language !== "osd");
  if (!installed?.length) return;
  const sample = pages.find(({ state }) => state === "text")?.text ?? "";
  const likely = chooseLanguages(["a", fileName, sample], installed).chosen;
  const all = installed.length <= MOST_LANGUAGES || likely.length === 0 ? [...likely, ...installed] : likely;
  const languages = [...new Set(all)].slice(0, MOST_LANGUAGES);
  const deadlineMs = performance.now() + SCANS_MS;
  const isLate = (): boolean => performance.now() >= deadlineMs;
  const readScan = (handle: number): string | undefined =>
    stopAfter(deadlineMs - performance.now(), () => recognize(handle, languages, deadlineMs))?.text;

  for (const page of pages.filter(({ state }) => state === "scan")) {
    if (!isLate()) reportProgress(`Reading ${fileName}: scanned page ${page.number} of ${pages.length}`);
    const text = isLate() ? undefined : withPage(pdf, page.number, readScan);
    if (text) page.text = tidy(text);
    page.state = text ? "ocr" : isLate() ? "late" : "illegible";
  }
}

/** PDFium puts U+0002 for a hyphen at a line's end, and drops the line end. */
function tidy(text: string): string {
  return text
    .replaceAll("\x02", "-\n")
    .replace(/[\ufb00-\ufb06]/g, (ligature) => ligature.normalize("NFKC"))
    .replace(/[^\P{Cc}\n\t]/gu, "")
    .trim();
}

/** One sentence that lists the pages in a state, as in "pages 2-4, 7", or none if there are none. */
function note(start: string, pages: readonly Page[], state: string, end: string): string[] {
  const numbers = pages.filter((page) => page.state === state).map(({ number }) => number);
  const firsts = numbers.filter((number, at) => numbers[at - 1] !== number - 1);
  const lasts = numbers.filter((number, at) => numbers[at + 1] !== number + 1);
  const ranges = firsts.map((first, at) => (first === lasts[at] ? first : `${first}-${lasts[at]}`));
  return ranges.length === 0 ? [] : [`${start} ${numbers.length > 1 ? "pages" : "page"} ${ranges.join(", ")}: ${end}`];
}
