import { pdfium, readNumbers } from "../../shared/pdfium.ts";
import type { Glyphs } from "../pdf/glyphs.ts";

/** A stamp, a page number or a scanner's footer: too little to be the text of a page-sized picture. */
const STRAY_CHARACTERS = 200;
/** What a font without a character map extracts as. */
const UNREADABLE = /[\p{Cc}\p{Co}\ufffd]/gu;
const [IMAGE, FORM] = [3, 5];

/** Whether the page shows words that its text layer lacks. A blank page does not. */
export function isScan(page: number, { text }: Glyphs): boolean {
  if (text.trim() === "") return pdfium.FPDFPage_CountObjects(page) > 0;
  const sample = text.slice(0, 1000).replace(/\s/g, "");
  if ((sample.match(UNREADABLE)?.length ?? 0) > sample.length / 3) return true;
  if (text.length > STRAY_CHARACTERS) return false;
  return pictureArea(page) > (pdfium.FPDF_GetPageWidthF(page) * pdfium.FPDF_GetPageHeightF(page)) / 2;
}

function pictureArea(page: number): number {
  let area = 0;
  for (let index = 0; index < pdfium.FPDFPage_CountObjects(page); index++) {
    const object = pdfium.FPDFPage_GetObject(page, index);
    if (!holdsImage(object)) continue;
    const [left = 0, bottom = 0, right = 0, top = 0] = readNumbers(new Float32Array(4), (at) =>
      pdfium.FPDFPageObj_GetBounds(object, at, at + 4, at + 8, at + 12),
    );
    area += (right - left) * (top - bottom);
  }
  return area;
}

function holdsImage(object: number): boolean {
  const type = pdfium.FPDFPageObj_GetType(object);
  if (type !== FORM) return type === IMAGE;
  const { FPDFFormObj_CountObjects: count, FPDFFormObj_GetObject: child } = pdfium;
  return Array.from({ length: count(object) }, (_, index) => child(object, index)).some(holdsImage);
}
