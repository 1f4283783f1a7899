/** Scripts in which a line may end anywhere, so that white space beside them means nothing. */
export const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\u3001-\u303f\u30fb\u30fc]/u;
