import { clearScreenDown, createInterface, cursorTo, type Interface, moveCursor } from "node:readline";
import { styleText } from "node:util";
import type { Root } from "mdast";
import type { Choice } from "../../src/contract/channel.ts";
import type { Screen } from "./channel.ts";
import { printable, render } from "./render.ts";

/** Reads typed lines, and prints above the line that is being typed. It also works through pipes, without drafts. */
export class Console implements Screen {
  readonly isInteractive = process.stdin.isTTY === true && process.stdout.isTTY === true;
  readonly #reader: Interface;
  readonly #lines: AsyncIterator<string>;
  #draft = "";

  constructor() {
    const output = this.isInteractive ? process.stdout : undefined;
    this.#reader = createInterface({ input: process.stdin, output, prompt: "" });
    this.#reader.on("SIGINT", () => this.#reader.close());
    this.#lines = this.#reader[Symbol.asyncIterator]();
  }

  /** Ends with the input, or on Ctrl-C. */
  async *lines(): AsyncGenerator<string> {
    for (;;) {
      this.#redraw("");
      const { done, value } = await this.#lines.next();
      if (done) return;
      yield value;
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
