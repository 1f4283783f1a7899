// Small PDFs for tests, written on the spot.
import { pdfStream, writePdf } from "../../scripts/sample-pdf.ts";

interface TestPage {
  readonly content: string;
  /** More of the page's dictionary. */
  readonly entries?: string;
  readonly resources?: string;
}

/** The number of the first of `extras.objects`. */
export const FIRST_EXTRA = 5;

const IDENTITY_MAP = `/CIDInit/ProcSet findresource begin 12 dict begin begincmap
1 begincodespacerange <0000> <ffff> endcodespacerange
1 beginbfchar <e000> <06440625> endbfchar
${Array.from({ length: 0xa0 }, (_, high) => high.toString(16).padStart(2, "0"))
  .map((high) => `1 beginbfrange <${high}00> <${high}ff> <${high}00> endbfrange`)
  .join("\n")}
endcmap end end`;

/** In the `Any` font, one glyph that stands for the two letters لإ. */
export const LAM_ALEF = "\ue000";

/**
 * Pages of 600 by 800 with three fonts: `Latin` (Helvetica), and `Any` and `Down`, which take any script, across and
 * downwards, and are not embedded.
 */
export function makePdf(
  pages: readonly (string | TestPage)[],
  extras: { catalog?: string; objects?: readonly string[] } = {},
): Uint8Array {
  const { catalog = "", objects = [] } = extras;
  const first = FIRST_EXTRA + objects.length;
  const wide = (encoding: string) =>
    `<</Type/Font/Subtype/Type0/BaseFont/Absent/Encoding/${encoding}/ToUnicode 4 0 R/DescendantFonts[<</Type/Font
    /Subtype/CIDFontType2/BaseFont/Absent/DW 1000/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>
    /FontDescriptor<</Type/FontDescriptor/FontName/Absent/Flags 4/Ascent 880/Descent -120/FontBBox[0 -120 1000 880]>>>>]>>`;
  return writePdf([
    `<</Type/Catalog/Pages 2 0 R${catalog}>>`,
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => `${first + 2 * index} 0 R`).join(" ")}]>>`,
    `<</Latin<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>
      /Any ${wide("Identity-H")}/Down ${wide("Identity-V")}>>`,
    pdfStream(IDENTITY_MAP),
    ...objects,
    ...pages.flatMap((page, index) => {
      const { content, entries = "", resources = "" } = typeof page === "string" ? { content: page } : page;
      const contents = `/Contents ${first + 2 * index + 1} 0 R`;
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font 3 0 R${resources}>>${contents}${entries}>>`,
        pdfStream(content),
      ];
    }),
  ]);
}

export function draw(text: string, x = 50, y = 700, font: "Latin" | "Any" | "Down" = "Latin") {
  const bytes = font === "Latin" ? Buffer.from(text, "latin1") : Buffer.from(text, "utf16le").swap16();
  return `BT /${font} 12 Tf ${x} ${y} Td <${bytes.toString("hex")}> Tj ET\n`;
}

export function paragraph(...lines: string[]) {
  return lines.map((line, index) => draw(line, 50, 700 - 14 * index)).join("");
}

/** A page that is one grey picture. `image` is for `extras.objects`, in first place. */
export function scanPage(width: number, height: number, pixels: Buffer) {
  const entries = `/Type/XObject/Subtype/Image/Width ${width}/Height ${height}/ColorSpace/DeviceGray/BitsPerComponent 8`;
  return {
    image: pdfStream(pixels.toString("latin1"), entries),
    page: { content: "q 600 0 0 800 0 0 cm /Scan Do Q\n", resources: `/XObject<</Scan ${FIRST_EXTRA} 0 R>>` },
  };
}
