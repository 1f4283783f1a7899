/** The day from which a workbook counts its dates, given its `xl/workbook.xml`. */
export function dayZeroMsOf(workbookXml: string): number {
  return /\bdate1904="(1|true)"/.test(workbookXml) ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30);
}
