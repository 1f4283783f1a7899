import { addFunction, bytesAt, pdfium, removeFunction, withMemory } from "../../shared/pdfium.ts";
import type { Pdf } from "./document.ts";

const INCREMENTAL = 1;

/** A signature covers the original's bytes, so a signed file is only appended to. Others are rewritten, smaller. */
export function savePdf(pdf: Pdf): Buffer {
  const isSigned = pdfium.FPDF_GetSignatureCount(pdf.handle) > 0;
  const blocks: Buffer[] = [];
  const write = addFunction((_writer, data, size) => blocks.push(Buffer.from(bytesAt(data, size))), "iiii");
  try {
    const isSaved = withMemory(Int32Array.of(1, write), (writer) =>
      pdfium.FPDF_SaveAsCopy(pdf.handle, writer, isSigned ? INCREMENTAL : 0),
    );
    if (!isSaved) throw new Error("PDFium could not save the document.");
  } finally {
    removeFunction(write);
  }
  return Buffer.concat(blocks);
}
