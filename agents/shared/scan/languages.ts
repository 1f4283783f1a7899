// Chooses tesseract's languages from the letters of the keywords.

/** The first row that a letter fits names the languages that have it, likeliest first. */
const LANGUAGES: readonly (readonly [letters: RegExp, languages: string])[] = [
  [/[a-z]/, "eng"],
  [/[äöüß]/, "deu swe fin tur hun"],
  [/[ñ]/, "spa"],
  [/[ãõ]/, "por"],
  [/[áíóú]/, "spa por ces hun"],
  [/[àâçèéêëîïôùûœìò]/, "fra ita por spa"],
  [/[ąćęłńśźż]/, "pol"],
  [/[čďěňřšťůýž]/, "ces slk hrv"],
  [/[åæø]/, "dan nor swe"],
  [/[ğış]/, "tur"],
  [/[ășț]/, "ron"],
  [/[őű]/, "hun"],
  [/[đơư\u1ea0-\u1ef9]/, "vie"],
  [/[іїєґ]/, "ukr bel"],
  [/\p{sc=Cyrillic}/u, "rus ukr bul srp"],
  [/[\p{sc=Hiragana}\p{sc=Katakana}]/u, "jpn"],
  [/\p{sc=Han}/u, "chi_sim chi_tra jpn"],
  [/\p{sc=Hangul}/u, "kor"],
  [/\p{sc=Arabic}/u, "ara fas urd"],
  [/\p{sc=Hebrew}/u, "heb"],
  [/\p{sc=Greek}/u, "ell"],
  [/\p{sc=Thai}/u, "tha"],
  [/\p{sc=Devanagari}/u, "hin mar nep"],
  [/\p{sc=Bengali}/u, "ben"],
  [/\p{sc=Tamil}/u, "tam"],
  [/\p{sc=Georgian}/u, "kat"],
  [/\p{sc=Armenian}/u, "hye"],
];

/** `missing` holds the languages that some keyword needs and that are not installed. */
export function chooseLanguages(
  keywords: readonly string[],
  installed: readonly string[],
): { chosen: string[]; missing: string[] } {
  const chosen = new Set<string>();
  const missing = new Set<string>();
  for (const letter of new Set(keywords.join("").normalize("NFKC").toLowerCase().match(/\p{L}/gu) ?? "a")) {
    const candidates = (LANGUAGES.find(([letters]) => letters.test(letter))?.[1] ?? "eng").split(" ");
    const language = candidates.find((candidate) => installed.includes(candidate));
    if (language) chosen.add(language);
    else missing.add(candidates[0] ?? "");
  }
  return { chosen: [...chosen], missing: [...missing] };
}
