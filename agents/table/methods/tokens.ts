const SPACELESS = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}ー";
const HAS_SPACELESS = new RegExp(`[${SPACELESS}]`, "u");
/** The segmenter's cost grows with the square of a run's length, hence the bound. */
const RUN = new RegExp(`[${SPACELESS}]{1,200}|(?:(?![${SPACELESS}])[\\p{L}\\p{M}\\p{N}_]){2,}`, "gu");
const STOP_WORDS = new Set(
  `about after all also am an and any are as at be because been but by can could did didn do does doesn don for from had
  has have he her here him his how if in into is isn it its just ll me my no not of on or our out re she so than that the
  their them then there these they this those to too up us ve very was wasn we were what when which who will with would you your
  без бы был была были было вот все всё вы да для до его ее её если же за из или их как ко мне мы на не нет но он она они
  от очень по при так то только ты уже что это
  的 了 是 在 和 与 也 都 就 很 太 不 有 我 你 他 她 它 这 那 吗 呢 吧 啊 但 还 又 个 得 地 着 我们 你们 他们 这个 那个 一个 但是 而且 非常`.split(
    /\s+/,
  ),
);

let segmenter: Intl.Segmenter | undefined;

/** Words of two or more letters in lower case, with Chinese, Japanese and Thai cut by ICU's dictionaries. */
export function splitWords(text: string): string[] {
  const folded = text.normalize("NFKC").toLowerCase();
  const runs = folded.match(RUN) ?? [];
  const words = HAS_SPACELESS.test(folded) ? runs.flatMap(segment) : runs;
  return words.filter((word) => word.length <= 50 && !STOP_WORDS.has(word) && !/^[\d_]+$/.test(word));
}

function segment(run: string): string[] {
  if (!HAS_SPACELESS.test(run)) return [run];
  segmenter ??= new Intl.Segmenter("zh", { granularity: "word" });
  return Array.from(segmenter.segment(run), (part) => part.segment);
}
