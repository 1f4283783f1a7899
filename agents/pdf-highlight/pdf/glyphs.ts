// A page's characters, each with its place.
import { pdfium, readNumbers } from "../../shared/pdfium.ts";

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
  return unit === 0x20 || unit === 0x0a || unit === 0x0d || unit === 0x09 || unit === 0xa0;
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
    narrowVerticalBoxes(glyphs, textPage, indexes);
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

/** In a vertical font, PDFium's box can be two columns wide. The glyph's own outline shows where its square is. */
function narrowVerticalBoxes(glyphs: Glyphs, textPage: number, indexes: Int32Array): void {
  for (const { index: glyph } of glyphs.text.matchAll(/[\u2e80-\ud7ff\uf900-\ufaff\ufe30-\uffef]/g)) {
    const { left, top, right, bottom } = boxOf(glyphs, glyph);
    const size = top - bottom;
    if (glyphs.turns[glyph] !== 0 || right - left < 1.4 * size) continue;
    const [inkLeft = left, inkRight = right] = readNumbers(new Float64Array(4), (at) =>
      pdfium.FPDFText_GetCharBox(textPage, indexes[glyph] ?? 0, at, at + 8, at + 16, at + 24),
    );
    const middle = (inkLeft + inkRight) / 2;
    glyphs.boxes.set([middle - size / 2, top, middle + size / 2], 4 * glyph);
  }
}
