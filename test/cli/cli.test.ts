import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { samplePdf } from "../../scripts/sample-pdf.ts";
import { CHAT_AGENTS, tempDir } from "../support/bridge.ts";
import { run, writeConfig } from "../support/program.ts";

function folder() {
  const dir = tempDir();
  writeFileSync(join(dir, "my terms.pdf"), samplePdf());
  writeConfig(dir, { agent_dirs: [CHAT_AGENTS] });
  return dir;
}

test("ask prints the reply and saves its files without overwriting any", async () => {
  const dir = folder();
  const args = ["ask", "--file", "my terms.pdf", "--out", "out", "highlight payment"];
  expect(await run(dir, args)).toMatchObject({ code: 0, stdout: expect.stringContaining("payment: 5"), stderr: "" });
  const again = JSON.parse((await run(dir, [...args, "--json"])).stdout);
  expect(again).toMatchObject({ status: "success", result: { data: { keywords: [{ text: "payment", count: 5 }] } } });
  expect(again.files).toContainEqual(expect.stringContaining("my terms-highlighted (2).pdf"));
  expect(readdirSync(join(dir, "out"))).toHaveLength(6);
});

test("ask fails when the task does, when its file cannot be saved, and when it ends in a question that chat can answer", async () => {
  const dir = folder();
  expect(await run(dir, ["ask", "/puppet crash"])).toMatchObject({ code: 1 });
  expect(await run(dir, ["ask", "--out", "my terms.pdf", "/puppet write a.txt 1"])).toMatchObject({ code: 1 });
  const asked = await run(dir, ["ask", "/puppet ask Which?"]);
  expect(asked).toMatchObject({ code: 1, stdout: "Which?\n" });
  const [, thread] = /--resume (\S+)/.exec(asked.stderr);
  expect((await run(dir, ["chat", "--resume", thread], { input: "this\n" })).stdout).toContain("answer: this");
});

test("chat attaches a pasted path, presses numbered buttons and continues its latest thread", async () => {
  const dir = folder();
  const first = await run(dir, ["chat"], { input: "/puppet files my\\ terms.pdf\n/delete\n2\n" });
  expect(first.stdout).toMatch(/files: my terms\.pdf[\s\S]*2\) Cancel[\s\S]*Nothing was deleted/);
  expect((await run(dir, ["chat", "--continue"], { input: "/files\n" })).stdout).toContain("my terms.pdf");
  expect((await run(dir, ["chat"], { input: "/files\n" })).stdout).toContain("no files");
});

test("an agent's text cannot steer the terminal", async () => {
  expect((await run(folder(), ["ask", "/puppet say a\u001b[2Jb"])).stdout).toBe("a\uFFFD[2Jb\n");
});

test("agent list and agent run", async () => {
  const dir = folder();
  expect((await run(dir, ["agent", "list"])).stdout).toMatch(/^pdf-highlight +\/highlight/m);
  const { code, stdout } = await run(dir, [
    "agent",
    "run",
    "pdf-highlight",
    "--file",
    "my terms.pdf",
    "--input",
    '{"keywords":["notice"]}',
  ]);
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { status: "success", agent: "pdf-highlight", exit_code: 0 }]);
  expect(readdirSync(dir)).toContain("my terms-highlighted.pdf");
});

test("pair revoke warns of an id that it has never seen", async () => {
  const dir = folder();
  const revoke = () => run(dir, ["pair", "revoke", "telegram:77"]);
  expect(await revoke()).toMatchObject({ code: 0, stderr: expect.stringContaining("typing mistake") });
  expect(await revoke()).toEqual({ code: 0, stdout: "Revoked telegram:77.\n", stderr: "" });
});

test.for([
  [["start"], "TELEGRAM_BOT_TOKEN"],
  [["strat"], "unknown command"],
  [["ask", "--file", "absent.pdf", "x"], "absent.pdf"],
  [["ask", "--config", "absent.yaml", "x"], "absent.yaml"],
  [["agent", "run", "pupet"], "Did you mean puppet?"],
  [["agent", "run", "puppet", "--input", "[1]"], "JSON object"],
  [["chat", "--resume", "absent"], "no thread absent"],
])("%j is wrong usage", async ([args, message]) => {
  expect(await run(folder(), args)).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
});
