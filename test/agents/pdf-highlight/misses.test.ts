import { expect, test } from "vitest";
import { repairLigatures } from "../../../agents/shared/pdf/ligatures.ts";
import { draw, makePdf } from "../../support/pdf.ts";
import { highlight } from "../../support/pdf-agent.ts";

test("ligatures that Ghostscript garbled are found, and Chinese is left alone", async () => {
  const pdf = makePdf([draw("昀椀rst sta昀昀 con昀氀ict 小昀昀", 50, 700, "Any")]);
  const { output } = await highlight(pdf, "first, staff, conflict, 昀昀");
  expect(output.data.keywords.map(({ count }) => count)).toEqual([1, 1, 1, 1]);
  expect(repairLigatures({ text: "o昀케ce ba昀툀e" }).text).toBe("ofﬁce bafﬂe");
});

test("words that were listed with spaces get a hint, and a plain miss does not", async () => {
  const pdf = makePdf([draw("The fee is due with the rent.")]);
  expect((await highlight(pdf, "rent fee")).output.data.text).toContain("put commas between them");
  expect((await highlight(pdf, "rend, security deposit")).output.data.text).not.toContain("commas");
});

test("a letter-spaced heading is found word by word, and a row of cells is no word", async () => {
  const heading = "BT /Latin 12 Tf 50 700 Td [(L)-300(A)-300(T)-300(E)-800(F)-300(E)-300(E)] TJ ET\n";
  const cells = [..."rent"].map((letter, column) => draw(letter, 50 + 30 * column, 600)).join("");
  const { output } = await highlight(makePdf([heading + cells]), "late fee, tef, rent, l a t e");
  expect(output.data.keywords.map(({ count }) => count)).toEqual([1, 0, 0, 1]);
});
