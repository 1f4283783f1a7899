import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { escapeMarkdown } from "../shared/markdown.ts";
import { pdfium, withMemory } from "../shared/pdfium.ts";
import { Failure, serve } from "../shared/protocol.ts";
import { checkKeywords, parseKeywords } from "./match/keywords.ts";
import { createMatcher } from "./match/matcher.ts";
import { withPage, withPdf } from "./pdf/document.ts";
import { boxOf, readGlyphs } from "./pdf/glyphs.ts";
import { savePdf } from "./pdf/save.ts";

await serve((input) => {
  const [file] = input.files;
  if (!file) throw new Failure("no_file", "Send a PDF, and the words to highlight in it.");
  const words = checkKeywords(Array.isArray(input.keywords) ? input.keywords : parseKeywords(input.text));
  if (words.length === 0) return { status: "needs_input", question: "Which words should I highlight?" };
  const match = createMatcher(words);
  const keywords = words.map((text) => ({ text, count: 0, pages: [] as number[] }));
  withPdf(file, "", (pdf) => {
    for (let number = 1; number <= pdf.pageCount; number++) {
      withPage(pdf, number, (page) => {
        const glyphs = readGlyphs(page);
        for (const { keyword, start, end } of match(glyphs.text)) {
          const entry = keywords[keyword];
          if (!entry) continue;
          entry.count++;
          if (!entry.pages.includes(number)) entry.pages.push(number);
          const { left, top, bottom } = boxOf(glyphs, start);
          const { right } = boxOf(glyphs, end - 1);
          const mark = pdfium.EPDFPage_CreateAnnot(page, 9);
          withMemory(Float32Array.of(left, top, right, top, left, bottom, right, bottom), (quad) =>
            pdfium.FPDFAnnot_AppendAttachmentPoints(mark, quad),
          );
          pdfium.EPDFAnnot_GenerateAppearanceWithBlend(mark, 1);
          pdfium.FPDFPage_CloseAnnot(mark);
        }
      });
    }
    writeFileSync(join(input.output_dir, `${file.name.replace(/\.pdf$/i, "")}-highlighted.pdf`), savePdf(pdf));
  });
  const lines = keywords.map(({ text, count, pages }) => `- ${escapeMarkdown(text)}: ${count} (pages ${pages})`);
  return { status: "success", data: { text: [escapeMarkdown(file.name), ...lines].join("\n"), keywords } };
});
