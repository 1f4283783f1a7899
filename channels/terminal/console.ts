import { clearScreenDown, createInterface, cursorTo, type Interface, type Key, moveCursor } from "node:readline";
import { styleText } from "node:util";
import type { Root } from "mdast";
import type { Choice } from "../../src/contract/channel.ts";
import type { Screen } from "./channel.ts";
import { printable, render } from "./render.ts";

/** While this mode is on, the terminal marks the start and end of pasted text. */
const MARK_PASTES = { on: "\x1b[?2004h", off: "\x1b[?2004l" };

/** Reads typed lines, and prints above the line that is being typed. It also works through pipes, without drafts. */
export class Console implements Screen {
  readonly isInteractive = process.stdin.isTTY === true && process.stdout.isTTY === true;
  readonly #reader: Interface;
  readonly #lines: AsyncIterator<string>;
  /** For each line not yet read, whether its end was pasted and not typed. */
  readonly #wasPasted: boolean[] = [];
  #isPasting = false;
  #draft = "";

  constructor() {
    const output = this.isInteractive ? process.stdout : undefined;
    this.#reader = createInterface({ input: process.stdin, output, prompt: "" });
    this.#reader.on("SIGINT", () => this.#reader.close());
    this.#reader.on("line", () => this.#wasPasted.push(this.#isPasting));
    this.#lines = this.#reader[Symbol.asyncIterator]();
    if (!output) return;
    output.write(MARK_PASTES.on);
    this.#reader.on("close", () => output.write(`${MARK_PASTES.off}\n`));
    process.stdin.on("keypress", (_text, { name }: Key) => {
      if (name === "paste-start" || name === "paste-end") this.#isPasting = name === "paste-start";
    });
  }

  /** Pasted lines come as one, on Enter. Ends with the input, or on Ctrl-C. */
  async *lines(): AsyncGenerator<string> {
    const pending: string[] = [];
    for (;;) {
      if (pending.length === 0) this.#redraw("");
      const { done, value } = await this.#lines.next();
      if (done) return;
      pending.push(value);
      if (!this.#wasPasted.shift()) yield pending.splice(0).join("\n");
    }
  }

  message(body: Root, choices: readonly Choice[]): void {
    const numbered = choices.map(({ label }, index) => `  ${index + 1}) ${printable(label)}`);
    const hasColors = this.isInteractive && process.stdout.hasColors();
    this.note([render(body, hasColors), ...numbered, ""].join("\n"));
  }

  draft(body: Root | undefined): void {
    if (!this.isInteractive) return;
    // The draft is part of the prompt, so that readline erases it. Only its end fits the screen.
    const room = Math.floor((process.stdout.rows - 2) / 2);
    const lines = body
      ? render(body, false)
          .slice(-room * process.stdout.columns)
          .split("\n")
      : [];
    this.#draft = lines
      .slice(-room)
      .map((line) => `${styleText("dim", line)}\n`)
      .join("");
    this.#redraw("");
  }

  saved(path: string): void {
    this.note(`Saved ${printable(path)}`);
  }

  note(text: string): void {
    this.#redraw(`${text}\n`);
  }

  close(): void {
    this.#reader.close();
  }

  #redraw(above: string): void {
    const { stdout } = process;
    if (!this.isInteractive || (this.#reader as { closed?: boolean }).closed) {
      stdout.write(above);
      return;
    }
    // readline itself goes up over the rows that it last drew, so stand where it expects.
    const rows = (this.#reader as { prevRows?: number }).prevRows ?? 0;
    moveCursor(stdout, 0, -rows);
    cursorTo(stdout, 0);
    clearScreenDown(stdout);
    stdout.write(above + "\n".repeat(rows));
    this.#reader.setPrompt(`${this.#draft}> `);
    this.#reader.prompt(true);
  }
}
