// The two-page agreement that the demo sends, and the small PDF writer behind it.

const PAGES: readonly (readonly (readonly [heading: string, ...lines: string[]])[])[] = [
  [
    [
      "1. Services",
      "The Supplier designs, builds and looks after the Client's online shop, as set out in the",
      "order form. Either side may propose a change to the work by written notice.",
    ],
    [
      "2. Fees and payment",
      "The Supplier sends an invoice on the last working day of each month. Payment is due",
      "within 30 days. If a payment is late, the Supplier may pause the work after giving seven",
      "days' notice, and resumes it on the day that the money arrives.",
    ],
    [
      "3. Ownership",
      "Everything made for the Client becomes the Client's property on receipt of the final pay-",
      "ment. The Supplier keeps its own tools, and grants a lasting licence to use them.",
    ],
    [
      "4. Confidentiality",
      "Each side keeps the other's business information secret, during this agreement and for",
      "three years afterwards, unless the law requires its disclosure.",
    ],
  ],
  [
    [
      "5. Liability",
      "Neither side is liable for indirect loss. The Supplier's total liability is limited to the fees",
      "of the twelve months before the claim.",
    ],
    [
      "6. Termination",
      "Either side may end this agreement with 60 days' notice. The Client then makes a last",
      "payment for the work done, and the Supplier hands over all files and passwords.",
    ],
    [
      "7. Notices",
      "A notice is valid when it is sent in writing to the address on the order form. It takes",
      "effect on the next working day.",
    ],
  ],
];

const INK = "0.13 0.15 0.18 rg";
const ACCENT = "0.11 0.31 0.45 rg";
const GREY = "0.45 0.48 0.52 rg";

export function samplePdf(): Uint8Array {
  const font = (name: string): string => `<</Type/Font/Subtype/Type1/BaseFont/${name}/Encoding/WinAnsiEncoding>>`;
  const resources = `<</Font<</Regular ${font("Helvetica")}/Bold ${font("Helvetica-Bold")}>>>>`;
  return writePdf([
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${PAGES.length}/Kids[${PAGES.map((_, index) => `${3 + 2 * index} 0 R`).join(" ")}]>>`,
    ...PAGES.flatMap((sections, index) => [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources${resources}/Contents ${4 + 2 * index} 0 R>>`,
      pdfStream(drawPage(sections, index + 1)),
    ]),
  ]);
}

function drawPage(sections: (typeof PAGES)[number], number: number): string {
  const content = [`${ACCENT} 0 830 595 12 re f`];
  let y = 790;
  const write = (text: string, style: string, leading: number): void => {
    y -= leading;
    content.push(`BT ${style} 72 ${y} Td (${text}) Tj ET`);
  };
  if (number === 1) {
    write("Services Agreement", `${ACCENT} /Bold 26 Tf`, 30);
    write("Between the Supplier and the Client named on the order form", `${GREY} /Regular 11 Tf`, 22);
  }
  for (const [heading, ...lines] of sections) {
    write(heading, `${ACCENT} /Bold 13 Tf`, 38);
    for (const line of lines) write(line, `${INK} /Regular 11 Tf`, 18);
  }
  write(`Page ${number} of ${PAGES.length}`, `${GREY} /Regular 9 Tf`, y - 48);
  return content.join("\n");
}

/** A stream object. Each character of `data` is one byte. */
export function pdfStream(data: string, entries = ""): string {
  return `<<${entries}/Length ${data.length}>>\nstream\n${data}\nendstream`;
}

/** Numbers the objects from 1. The first is the catalogue. */
export function writePdf(objects: readonly string[]): Uint8Array {
  let body = "%PDF-1.7\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${body.length}\n%%EOF\n`;
  return Buffer.from(body + table + trailer, "latin1");
}
