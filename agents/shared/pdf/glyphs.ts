// A page's characters, each with its place.
import { pdfium, readNumbers, withMemory } from "../pdfium.ts";

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** In drawing order. A glyph is an offset into `text`. */
export interface Glyphs {
  readonly text: string;
  /** Left, top, right and bottom of each glyph, in the page's own coordinates, where y points up. */
  readonly boxes: Float32Array;
  /** How far each glyph is turned, in quarter turns clockwise. */
  readonly turns: Uint8Array;
}

export function boxOf({ boxes }: Glyphs, glyph: number): Box {
  const at = 4 * glyph;
  return { left: boxes[at] ?? 0, top: boxes[at + 1] ?? 0, right: boxes[at + 2] ?? 0, bottom: boxes[at + 3] ?? 0 };
}

export function isBlank({ text }: Glyphs, glyph: number): boolean {
  const unit = text.charCodeAt(glyph);
  return unit === 0x20 || unit === 0x0a || unit === 0x0d || unit === 0x09 || unit === 0xa0 || unit === 0x3000;
}

export function readGlyphs(page: number): Glyphs {
  const textPage = pdfium.FPDFText_LoadPage(page);
  try {
    const { units, indexes } = readUnits(textPage);
    const { FPDFText_GetLooseCharBox, FPDFText_GetCharAngle } = pdfium;
    const turns = new Uint8Array(units.length);
    const boxes = readNumbers(new Float32Array(4 * units.length), (pointer) => {
      for (let glyph = 0; glyph < units.length; glyph++) {
        const index = indexes[glyph] ?? 0;
        FPDFText_GetLooseCharBox(textPage, index, pointer + 16 * glyph);
        turns[glyph] = Math.round(FPDFText_GetCharAngle(textPage, index) / (Math.PI / 2)) & 3;
      }
    });
    const glyphs = { text: Buffer.from(units.buffer, 0, units.byteLength).toString("utf16le"), boxes, turns };
    centreVerticalGlyphs(glyphs, textPage, indexes);
    return glyphs;
  } finally {
    pdfium.FPDFText_ClosePage(textPage);
  }
}

/** UTF-16, with PDFium's character index for each unit. */
function readUnits(textPage: number): { units: Uint16Array; indexes: Int32Array } {
  const { FPDFText_GetUnicode } = pdfium;
  const count = Math.max(pdfium.FPDFText_CountChars(textPage), 0);
  const units = new Uint16Array(2 * count);
  const indexes = new Int32Array(2 * count);
  let length = 0;
  for (let index = 0; index < count; index++) {
    const code = FPDFText_GetUnicode(textPage, index);
    if (code > 0xffff) {
      indexes[length] = index;
      units[length++] = 0xd7c0 + (code >> 10);
    }
    indexes[length] = index;
    units[length++] = code > 0xffff ? 0xdc00 + (code & 0x3ff) : code;
  }
  return { units: units.subarray(0, length), indexes };
}

/**
 * PDFium's boxes for a vertical font are too wide and too far left. The format centres such glyphs on the line
 * that runs down from the text's starting point, and they are the only ones whose origin leaves its baseline.
 */
function centreVerticalGlyphs({ text, boxes, turns }: Glyphs, textPage: number, indexes: Int32Array): void {
  if (!/[\u2e80-\ud7af]/.test(text)) return;
  withMemory(40, (at) => {
    for (let glyph = 0; glyph < text.length; glyph++) {
      const index = indexes[glyph] ?? 0;
      if (turns[glyph] !== 0 || pdfium.FPDFText_IsGenerated(textPage, index)) continue;
      pdfium.FPDFText_GetCharOrigin(textPage, index, at, at + 8);
      pdfium.FPDFText_GetMatrix(textPage, index, at + 16);
      const size = pdfium.FPDFText_GetFontSize(textPage, index);
      const [x = 0, y = 0] = new Float64Array(pdfium.memory.buffer, at, 2);
      const [a = 0, b = 0, , , startX = 0, startY = 0] = new Float32Array(pdfium.memory.buffer, at + 16, 6);
      const belowBaseline = startY + ((x - startX) * b) / a - y;
      if (!(a > 0 && belowBaseline > (a * size) / 2)) continue;
      boxes[4 * glyph] = startX - (a * size) / 2;
      boxes[4 * glyph + 2] = startX + (a * size) / 2;
    }
  });
}
