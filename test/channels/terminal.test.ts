import { PassThrough } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { Console } from "../../channels/terminal/console.ts";

test("pasted lines are one message, typed lines are one each, and the terminal is left as it was", async () => {
  const stdin = Object.assign(new PassThrough(), { isTTY: true });
  const stdout = Object.assign(new PassThrough(), { isTTY: true, columns: 80, rows: 24 });
  vi.spyOn(process, "stdin", "get").mockReturnValue(stdin);
  vi.spyOn(process, "stdout", "get").mockReturnValue(stdout);
  onTestFinished(() => vi.restoreAllMocks());
  const screen = new Console();
  stdin.end("highlight \x1b[200~fee\rrent\x1b[201~\rone\rtwo\r");
  const lines = [];
  for await (const line of screen.lines()) lines.push(line);
  expect(lines).toEqual(["highlight fee\nrent", "one", "two"]);
  expect(String(stdout.read()).match(/\?2004[hl]/g)).toEqual(["?2004h", "?2004l"]);
});
