import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { execa } from "execa";
import { expect, test } from "vitest";
import { samplePdf } from "../../../scripts/sample-pdf.ts";
import { draw, FIRST_EXTRA, makePdf } from "../../support/pdf.ts";
import { highlight, need, qpdf, scratchDir } from "../../support/pdf-agent.ts";

test("the sample gives three files, a reply and the counts in the order asked", async () => {
  const { output, names, read } = await highlight(
    [{ bytes: samplePdf(), name: "deal.PDF" }],
    "payment, liable, notise",
  );
  expect(names).toEqual(["deal-highlighted.html", "deal-highlighted.pdf", "deal-highlighted.png"]);
  expect(output.data.keywords).toEqual([
    { text: "payment", count: 5, pages: [1, 2] },
    { text: "liable", count: 1, pages: [2] },
    { text: "notise", count: 0, pages: [] },
  ]);
  expect(output.data.text.split("\n")).toEqual([
    "**deal.PDF**: 6 matches (2 pages searched)",
    "",
    "- 🟨 **payment**: 5 (pages 1, 2)",
    "- 🟩 **liable**: 1 (page 2)",
    "- **notise**: 0 (not found; nearest in the document: notice)",
  ]);
  const pdf = read(".pdf").toString("latin1");
  expect(pdf.match(/\/Subtype\/Highlight/g)).toHaveLength(6);
  expect(new Set(pdf.match(/\/C\[[^\]]+\]/g)).size).toBe(2);
  const html = read(".html").toString();
  expect(html.match(/<mark /g)).toHaveLength(6);
  expect(html).toContain('<bdi class="key k1">liable</bdi>: 1 (page <a href="#page-2">2</a>)');
  expect(html).toContain('<section id="page-2">');
});

test("the picture is of the first page with a hit", async () => {
  const pdf = makePdf([draw("nothing"), { content: draw("here"), entries: "/Rotate 90" }]);
  const png = (await highlight(pdf, "here")).read(".png");
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([1280, 960]);
  const pixels = inflateSync(png.subarray(png.indexOf("IDAT") + 4));
  expect(pixels.includes(Buffer.of(255, 235, 90, 255, 235, 90))).toBe(true);
});

test("a page whose font is missing gets a note in place of a blank picture", async () => {
  const { output, names } = await highlight(makePdf([draw("公司董事会决议", 50, 700, "Any")]), "董事会");
  expect(names).toEqual(["doc-highlighted.html", "doc-highlighted.pdf"]);
  expect(output.data.text).toContain("There is no picture");
});

test("with no hit there is a reply and no file", async () => {
  const { output, names } = await highlight(samplePdf(), "zebra");
  expect(output.data.text).toContain("no matches (2 pages searched)");
  expect(names).toEqual([]);
});

test("blank pages are named when a word is not found", async () => {
  expect((await highlight(makePdf([draw("word"), ""]), "zebra")).output.data.text).toContain("Blank: page 2.");
});

test("names, keywords and the document's text stay text", async () => {
  const bytes = makePdf([draw("<script>alert(1)</script> [a](b) &amp;")]);
  const { output, names, read } = await highlight([{ bytes, name: "../<i>*x*.pdf" }], "<script>, [a](b)");
  expect(names).toContain("_<i>*x*-highlighted.pdf");
  expect(output.data.text).toContain("**../\\<i\\>\\*x\\*.pdf**");
  expect(output.data.text).toContain("**\\[a\\](b)**: 1");
  const html = read(".html").toString();
  expect(html).not.toMatch(/<script|<i>/);
  expect(html).toContain("&lt;/script&gt;");
  expect(html).toContain("&amp;amp;");
});

test("annotations, the form and the outline are kept", async (context) => {
  need(context, "qpdf");
  const [note, field, outline, item, page] = [0, 1, 2, 3, 4].map((index) => `${FIRST_EXTRA + index} 0 R`);
  const pdf = makePdf([{ content: draw("word"), entries: `/Annots[${note} ${field}]` }], {
    catalog: `/AcroForm<</Fields[${field}]>>/Outlines ${outline}`,
    objects: [
      "<</Type/Annot/Subtype/Text/Rect[10 10 30 30]/Contents(An old note)>>",
      "<</Type/Annot/Subtype/Widget/FT/Tx/T(city)/V(Lisbon)/Rect[50 600 250 620]>>",
      `<</Type/Outlines/First ${item}/Last ${item}/Count 1>>`,
      `<</Title(Chapter one)/Parent ${outline}/Dest[${page}/Fit]>>`,
    ],
  });
  const { path } = await highlight(pdf, "word");
  await execa("qpdf", ["--check", path(".pdf")]);
  const { stdout } = await execa("qpdf", ["--json", path(".pdf")]);
  expect(JSON.parse(stdout)).toMatchObject({
    acroform: { fields: [{ fullname: "city", value: "u:Lisbon", pageposfrom1: 1 }] },
    outlines: [{ title: "Chapter one", destpageposfrom1: 1 }],
  });
  expect(stdout).toContain("An old note");
});

test.for(["disable", "generate"])("a signature stays valid (object streams: %s)", async (streams, context) => {
  need(context, "qpdf", "openssl", "pdfsig");
  const { path } = await highlight(await makeSignedPdf(streams), "word");
  await execa("qpdf", ["--check", path(".pdf")]);
  expect((await execa("qpdf", ["--json", path(".pdf")])).stdout).toContain("/Highlight");
  expect((await execa("pdfsig", ["-nocert", path(".pdf")], { reject: false })).stdout).toContain("Signature is Valid");
});

async function makeSignedPdf(objectStreams: string) {
  const field = `[${FIRST_EXTRA} 0 R]`;
  const range = "1111111 1111111 1111111";
  const unsigned = makePdf([{ content: draw("word"), entries: `/Annots${field}` }], {
    catalog: `/AcroForm<</Fields${field}/SigFlags 3>>`,
    objects: [
      `<</Type/Annot/Subtype/Widget/FT/Sig/T(signer)/Rect[0 0 0 0]/V ${FIRST_EXTRA + 1} 0 R>>`,
      `<</Type/Sig/Filter/Adobe.PPKLite/SubFilter/adbe.pkcs7.detached/ByteRange[0 ${range}]/Contents<${"0".repeat(4000)}>>>`,
    ],
  });
  const pdf = await qpdf(unsigned, `--object-streams=${objectStreams}`);
  const start = pdf.indexOf("<00000000");
  const end = start + 4002;
  pdf.write(`${start} ${end} ${pdf.length - end}`.padEnd(range.length), pdf.indexOf(range));

  const cwd = scratchDir();
  writeFileSync(join(cwd, "data"), Buffer.concat([pdf.subarray(0, start), pdf.subarray(end)]));
  await execa({ cwd })`openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=Signer -keyout key -out cert`;
  const sign = "cms -sign -binary -in data -signer cert -inkey key -outform DER".split(" ");
  const { stdout } = await execa("openssl", sign, { cwd, encoding: "buffer", stripFinalNewline: false });
  pdf.write(Buffer.from(stdout).toString("hex"), start + 1);
  return pdf;
}
