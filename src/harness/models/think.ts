const TAGS = ["<think>", "</think>", "<thinking>", "</thinking>"];
const LONGEST_TAG = "</thinking>".length;
const MARKS = /<\/?think(?:ing)?>|`+|\n/g;

/** Takes the `<think>` blocks out of a streamed text. A tag inside Markdown code is text like any other. */
export class VisibleText {
  /** A block closed that the model never opened. */
  startedThinking = false;
  readonly #onText: (text: string) => void;
  #text = "";
  #shown = 0;
  /** What may turn out to be the start of a mark. */
  #tail = "";
  #isHeld: boolean;
  #isThinking = false;
  #hasThought = false;
  /** The number of backticks that opened the code we are in. */
  #codeTicks = 0;

  /** If the text may start inside a block, none of it is shown until that is settled. */
  constructor(mayStartThinking: boolean, onText: (text: string) => void) {
    this.#isHeld = mayStartThinking;
    this.#onText = onText;
  }

  /** The provider sends reasoning apart from the text, so the text does not start with it. */
  release(): void {
    this.#isHeld = false;
  }

  add(delta: string): void {
    const text = this.#tail + delta;
    const cut = text.length - unfinishedMark(text);
    this.#tail = text.slice(cut);
    this.#read(text.slice(0, cut));
    if (this.#isHeld || this.#text.length === this.#shown) return;
    this.#shown = this.#text.length;
    this.#onText(this.#text);
  }

  end(): string {
    this.#read(this.#tail);
    return this.#text.trimEnd();
  }

  #read(text: string): void {
    let from = 0;
    for (const { 0: mark, index } of text.matchAll(MARKS)) {
      this.#keep(text.slice(from, index));
      from = index + mark.length;
      const isBareClose = mark.startsWith("</") && this.#isHeld;
      if (mark.startsWith("<") && (this.#codeTicks === 0 || isBareClose)) this.#readTag(mark);
      else this.#readCodeMark(mark);
    }
    this.#keep(text.slice(from));
  }

  #readTag(tag: string): void {
    const opens = !tag.startsWith("</");
    if (!opens && !this.#isThinking && !this.#hasThought) {
      this.startedThinking = true;
      this.#text = "";
      if (this.#shown > 0) this.#onText("");
      this.#shown = 0;
    }
    this.#isThinking = opens;
    this.#hasThought = true;
    this.#isHeld = false;
    this.#codeTicks = 0;
  }

  #readCodeMark(mark: string): void {
    if (this.#isThinking) return;
    if (mark === "\n" && this.#codeTicks < 3) this.#codeTicks = 0;
    if (mark.startsWith("`") && this.#codeTicks === 0) this.#codeTicks = mark.length;
    else if (mark.startsWith("`") && this.#codeTicks === mark.length) this.#codeTicks = 0;
    this.#keep(mark);
  }

  #keep(text: string): void {
    if (!this.#isThinking) this.#text += this.#text ? text : text.trimStart();
  }
}

/** How many of the last characters could be the start of a tag, or of a longer run of backticks. */
function unfinishedMark(text: string): number {
  const end = /(?:<\/?[a-z]*|`+)$/.exec(text.slice(-LONGEST_TAG))?.[0] ?? "";
  return end.startsWith("`") || TAGS.some((tag) => tag.startsWith(end)) ? end.length : 0;
}
