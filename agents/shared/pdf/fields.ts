// What people typed into a form, which is no part of the page's own text.
import { pdfium, readNumbers } from "../pdfium.ts";
import type { Pdf } from "./document.ts";
import type { Glyphs } from "./glyphs.ts";

const WIDGET = 20;
const [COMBO_BOX, TEXT_FIELD] = [4, 6];
const HIDDEN = 0x02;
const PASSWORD = 0x2000;

/** Lends `use` the document's form, or 0 if it has none. */
export function withForm<T>({ handle }: Pdf, use: (form: number) => T): T {
  if (pdfium.FPDF_GetFormType(handle) === 0) return use(0);
  const callbacks = pdfium.PDFiumExt_OpenFormFillInfo();
  const form = pdfium.PDFiumExt_InitFormFillEnvironment(handle, callbacks);
  try {
    return use(form);
  } finally {
    pdfium.PDFiumExt_ExitFormFillEnvironment(form);
    pdfium.PDFiumExt_CloseFormFillInfo(callbacks);
  }
}

/** Each viewer lays out a field in its own way, so all its letters get the box of the whole field. */
export function addFieldValues(glyphs: Glyphs, form: number, page: number): Glyphs {
  if (form === 0) return glyphs;
  let { text } = glyphs;
  const fieldBoxes: number[] = [];
  for (let index = 0; index < pdfium.FPDFPage_GetAnnotCount(page); index++) {
    const annotation = pdfium.FPDFPage_GetAnnot(page, index);
    const value = readValue(form, annotation);
    if (value !== "") {
      const box = readNumbers(new Float32Array(4), (at) => pdfium.FPDFAnnot_GetRect(annotation, at));
      const [x0 = 0, y0 = 0, x1 = 0, y1 = 0] = box;
      text += `\n${value}`;
      for (let glyph = 0; glyph <= value.length; glyph++) {
        fieldBoxes.push(Math.min(x0, x1), Math.max(y0, y1), Math.max(x0, x1), Math.min(y0, y1));
      }
    }
    pdfium.FPDFPage_CloseAnnot(annotation);
  }
  const [boxes, turns] = [new Float32Array(4 * text.length), new Uint8Array(text.length)];
  boxes.set(glyphs.boxes);
  boxes.set(fieldBoxes, glyphs.boxes.length);
  turns.set(glyphs.turns);
  return { text, boxes, turns };
}

function readValue(form: number, annotation: number): string {
  if (pdfium.FPDFAnnot_GetSubtype(annotation) !== WIDGET || pdfium.FPDFAnnot_GetFlags(annotation) & HIDDEN) return "";
  const type = pdfium.FPDFAnnot_GetFormFieldType(form, annotation);
  if (type !== TEXT_FIELD && type !== COMBO_BOX) return "";
  if (pdfium.FPDFAnnot_GetFormFieldFlags(form, annotation) & PASSWORD) return "";
  const bytes = pdfium.FPDFAnnot_GetFormFieldValue(form, annotation, 0, 0);
  const value = readNumbers(Buffer.alloc(bytes), (at) =>
    pdfium.FPDFAnnot_GetFormFieldValue(form, annotation, at, bytes),
  );
  return value.toString("utf16le").slice(0, -1).replace(/\r\n?/g, "\n");
}
