import { expect, test } from "vitest";
import { draw, FIRST_EXTRA, LAM_ALEF, makePdf, paragraph } from "../../support/pdf.ts";
import { farthestApart, findColors, highlight, need } from "../../support/pdf-agent.ts";

test("columns that are drawn row by row are read downwards", async () => {
  const rows = [
    ["The text of the rule is in the Internal", "Nothing in the second column is pay-"],
    ["Revenue Bulletin of the same year.", "able before the end of the next month."],
  ];
  const content = rows.map(([a = "", b = ""], row) => draw(a, 50, 700 - 14 * row) + draw(b, 320, 700 - 14 * row));
  const { counts, read } = await highlight(makePdf([content.join("")]), "Internal Revenue, payable, rule");
  expect(counts).toEqual([1, 1, 1]);
  expect(read(".html").toString()).toContain('<mark class="k0">Internal\nRevenue</mark>');
});

test("columns with a gutter as narrow as a wide space keep their order", async () => {
  // Digits are equally wide, so each row of the first column ends at x = 183.4.
  const columns = ["123", "456"].map((digits) => [...digits].map((digit) => digit.repeat(20)));
  const content = columns.flatMap((rows, column) => rows.map((row, at) => draw(row, 50 + 141 * column, 700 - 14 * at)));
  const { read } = await highlight(makePdf([content.join("")]), "6666");
  expect(
    read(".html")
      .toString()
      .match(/(\d)\1{19}/g),
  ).toEqual(columns.flat().slice(0, 5));
});

test("a row that is drawn in pieces is one row", async () => {
  const content = draw("Note.", 50, 700) + draw("date is in May.", 50, 686) + draw("The due", 83, 700);
  expect((await highlight(makePdf([content]), "Note. The due date")).counts).toEqual([1]);
});

test.each([50, 82])("a footnote's number at x = %i does not interrupt its text", async (x) => {
  const content =
    draw("It is one of the exclus-", 90, 700) + draw("2", x, 703) + draw("ive rights of an author.", 50, 686);
  expect((await highlight(makePdf([content]), "exclusive rights")).counts).toEqual([1]);
});

test("a phrase runs along a table's row, and from one column to the top of the next", async () => {
  const table = draw("Total", 50, 700) + draw("500", 300, 700) + draw("Tax", 50, 686) + draw("90", 300, 686);
  const columns = paragraph("one", "written") + draw("notice", 320, 700);
  expect((await highlight(makePdf([table, columns]), "Total 500, written notice")).counts).toEqual([1, 1]);
});

test("an accent that is drawn over its letter belongs to it", async () => {
  const content = "BT /Latin 12 Tf 50 700 Td [(caf)-110(\\264)445(e and l\\264ami)] TJ ET";
  expect((await highlight(makePdf([content]), "café, l'ami")).counts).toEqual([1, 1]);
});

test("Arabic is found in reading order, through a lam-alef ligature", async () => {
  const leftToRight = [...`تحسين ا${LAM_ALEF}نتاج`].reverse().join("");
  const { counts } = await highlight(makePdf([draw(leftToRight, 50, 700, "Any")]), "الإنتاج, تحسين");
  expect(counts).toEqual([1, 1]);
});

test("vertical Japanese is read from right to left, and marked on its column", async (context) => {
  need(context, "pdftoppm");
  const content = draw("明です電燈", 280, 700, "Down") + draw("ひとつの青い照", 300, 700, "Down");
  const { counts, read } = await highlight(makePdf([content]), "ひとつ、青い照明");
  expect(counts).toEqual([1, 1]);
  expect(farthestApart((await findColors(read(".pdf"))).mark, [294, 100, 306, 136])).toBeLessThan(2);
});

test.for([
  ["upright", "", ""],
  ["a turned page", "/Rotate 90", ""],
  ["a turned and cropped page", "/Rotate 270/CropBox[30 400 500 780]", ""],
  ["text that runs upwards", "", "0 1 -1 0 800 100 cm "],
  ["text on its head", "", "-1 0 0 -1 600 800 cm "],
  ["text that runs downwards", "/Rotate 270", "0 -1 1 0 -400 700 cm "],
])("the mark sits on the word: %s", async ([, entries, turn], context) => {
  need(context, "pdftoppm");
  const content = `${turn}1 g ${draw("before", 50, 700)} 0 g ${draw("Highly", 90, 700)} 1 g ${draw("after", 130, 700)}`;
  const { counts, read } = await highlight(makePdf([{ content, entries }]), "highly");
  expect(counts).toEqual([1]);
  const { mark, ink } = await findColors(read(".pdf"));
  expect(farthestApart(mark, ink)).toBeLessThan(4);
});

test("what is typed into a form is searched, but not a password field", async () => {
  const field = (name: string, more: string) =>
    `<</Type/Annot/Subtype/Widget/FT/Tx/T(${name})/Rect[50 600 250 620]/DA(/Latin 12 Tf)${more}>>`;
  const fields = `[${FIRST_EXTRA} 0 R ${FIRST_EXTRA + 1} 0 R]`;
  const pdf = makePdf([{ content: draw("City:"), entries: `/Annots${fields}` }], {
    catalog: `/AcroForm<</Fields${fields}>>`,
    objects: [field("city", "/V(Lisbon)"), field("pin", "/Ff 8192/V(sesame)")],
  });
  expect((await highlight(pdf, "lisbon, sesame")).counts).toEqual([1, 0]);
});
