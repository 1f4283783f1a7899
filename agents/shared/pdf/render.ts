import { bytesAt, pdfium, readNumbers } from "../pdfium.ts";

export interface Picture {
  readonly width: number;
  readonly height: number;
  /** Red, green and blue, row by row. */
  readonly pixels: Buffer;
}

const BGR_FORMAT = 2;
const WITH_ANNOTATIONS = 0x01;
const RGB_ORDER = 0x10;

export function renderPage(page: number, options: { scale: number; maxSide: number; annotations: boolean }): Picture {
  const [pageWidth, pageHeight] = [pdfium.FPDF_GetPageWidthF(page), pdfium.FPDF_GetPageHeightF(page)];
  const scale = Math.min(options.scale, options.maxSide / Math.max(pageWidth, pageHeight));
  // PDFium pads rows to four bytes, so this width leaves no padding.
  const width = 4 * Math.ceil((pageWidth * scale) / 4);
  const height = Math.ceil(pageHeight * scale);
  const bitmap = pdfium.FPDFBitmap_CreateEx(width, height, BGR_FORMAT, 0, 0);
  try {
    const pointer = pdfium.FPDFBitmap_GetBuffer(bitmap);
    if (pointer === 0) throw new RangeError("Memory allocation failed for a page's picture.");
    bytesAt(pointer, 3 * width * height).fill(0xff);
    const flags = RGB_ORDER | (options.annotations ? WITH_ANNOTATIONS : 0);
    pdfium.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, flags);
    return { width, height, pixels: Buffer.from(bytesAt(pointer, 3 * width * height)) };
  } finally {
    pdfium.FPDFBitmap_Destroy(bitmap);
  }
}

export function toPagePoint(page: number, { width, height }: Picture, x: number, y: number): [number, number] {
  const [pageX = 0, pageY = 0] = readNumbers(new Float64Array(2), (at) =>
    pdfium.FPDF_DeviceToPage(page, 0, 0, width, height, 0, Math.round(x), Math.round(y), at, at + 8),
  );
  return [pageX, pageY];
}

export function toPixel(page: number, { width, height }: Picture, x: number, y: number): [number, number] {
  const [column = 0, row = 0] = readNumbers(new Int32Array(2), (at) =>
    pdfium.FPDF_PageToDevice(page, 0, 0, width, height, 0, x, y, at, at + 4),
  );
  return [column, row];
}
