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
    const { FPDFText_GetUnicode, FPDFText_GetLooseCharBox, FPDFText_GetCharAngle } = pdfium;
    const indexes: number[] = [];
    const units: number[] = [];
    for (let index = 0, count = pdfium.FPDFText_CountChars(textPage); index < count; index++) {
      const code = FPDFText_GetUnicode(textPage, index);
      if (code > 0xffff) {
        indexes.push(index);
        units.push(0xd7c0 + (code >> 10));
      }
      indexes.push(index);
      units.push(code > 0xffff ? 0xdc00 + (code & 0x3ff) : code);
    }
    const turns = new Uint8Array(units.length);
    const boxes = readNumbers(new Float32Array(4 * units.length), (pointer) => {
      indexes.forEach((index, glyph) => {
        FPDFText_GetLooseCharBox(textPage, index, pointer + 16 * glyph);
        turns[glyph] = Math.round(FPDFText_GetCharAngle(textPage, index) / (Math.PI / 2)) & 3;
      });
    });
    return { text: Buffer.from(Uint16Array.from(units).buffer).toString("utf16le"), boxes, turns };
  } finally {
    pdfium.FPDFText_ClosePage(textPage);
  }
}
