// Scripts as people really write them.
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { needLevel, tempDir } from "../sandbox/machine.ts";
import { folderOf } from "../support/lead.ts";
import { needPrograms } from "../support/programs.ts";
import { agentsOf, setUp } from "./setup.ts";

const agentOf = (yaml, files = {}, variables = {}) =>
  agentsOf(
    Object.fromEntries(
      Object.entries({ "agent.yaml": `description: x\n${yaml}`, ...files }).map(([name, text]) => [`a/${name}`, text]),
    ),
    variables,
  )("a");
const sh = (code, more = "", variables = {}) =>
  agentOf(`protocol: text\ncommand: [sh, run.sh]\n${more}`, { "run.sh": code }, variables);
const upload = (name, text) => ({ path: join(folderOf({ f: text }), "f"), name, mediaType: "text/plain" });
const textOf = ({ result, diagnostics }) => result.data?.text ?? `${result.detail} ${diagnostics}`;

test.for([
  ["no run bit", "./run.sh", { "run.sh": "#!/bin/sh\necho fine" }],
  ["no #! line and no ./", "run.js", { "run.js": 'console.log("fine")' }],
  ["a BOM and CRLF", "./run", { run: "\uFEFF#!/bin/sh -e\r\nif true; then\r\n echo fine\r\nfi\r\n" }],
  ["CRLF behind its shell", "sh, run.sh, fine", { "run.sh": "a=$1\r\n\r\necho $a\r\n" }],
  ["another machine's interpreter", "./run", { run: '#!/opt/gone/bin/node\nconsole.log("fine")' }],
  [
    "colours, a BOM and CR in its output",
    "sh, run.sh",
    { "run.sh": "printf '\\357\\273\\277\\r\\033[1mfine\\033[0m\\r\\n'" },
  ],
  ["node_modules", "node, a.cjs", { "a.cjs": 'require("dep")', "node_modules/dep/index.js": 'console.log("fine")' }],
])("runs a script with %s, which never reads stdin", async ([, command, files]) => {
  const agent = agentOf(`protocol: text\ncommand: [${command}]`, files);
  expect(textOf(await setUp().run(agent, { text: "x".repeat(1e6) }))).toBe("fine");
});

test("each placeholder is one argument, whatever the text holds", async () => {
  const { run } = setUp();
  const agent = agentOf('protocol: text\ncommand: [sh, run.sh, {text}, "{file}", "{output_dir}/copy"]', {
    "run.sh": 'printf "%s:%s" $# "$1"; cp "$2" "$3"',
  });
  const [text, file] = ['a  "b" $(id) $& {file}\n*', upload("my file.txt", "abc")];
  const outcome = await run(agent, { text, files: [file] });
  expect([textOf(outcome), outcome.files]).toMatchObject([`3:${text}`, [{ name: "copy", bytes: 3 }]]);
  for (const [request, words] of [
    [{}, "needs a file"],
    [{ files: [file, file] }, "one file at a time"],
    [{ files: [file], text: "\0" }, "NUL"],
    [{ files: [file], text: "é".repeat(70_000) }, "128 KB"],
  ]) {
    expect((await run(agent, request)).result).toMatchObject({
      error: "invalid_input",
      detail: expect.stringContaining(words),
    });
  }
  expect(textOf(await run(sh("tr a-z A-Z"), { text: "piped" }))).toBe("PIPED");
});

test.for([
  ['echo starting; echo \'{"id": 1, "result": [1], "error": null}\'', { status: "success", data: [1] }],
  [
    'echo \'{"error": {"code": -32601, "message": "No such method"}}\'; exit 1',
    { error: "-32601", detail: "No such method" },
  ],
  ["echo '{\"a\": 1}'", { error: "invalid_output", detail: expect.stringContaining("JSON-RPC") }],
  ['printf \'{"result": %s}\' "$(cat)"', { data: { jsonrpc: "2.0", method: "go", params: { text: "hi" } } }],
])("jsonrpc: %s", async ([code, result]) => {
  const agent = agentOf("protocol: jsonrpc\nmethod: go\ncommand: [sh, run.sh]", { "run.sh": code });
  expect((await setUp().run(agent, { text: "hi" })).result).toMatchObject(result);
});

test("a failure shows no value of env, and its trace is for owners", async () => {
  const code = `const key = process.env.KEY;
    console.error(key, encodeURIComponent(key), "\\n" + JSON.stringify({ progress: key }));
    console.log(JSON.stringify({ status: "failed", error: "denied", detail: new Error(key).stack }));`;
  const agent = agentOf("command: [node, a.js]\nenv: { KEY: $MINE }", { "a.js": code }, { MINE: 'sk/"hunter2' });
  const events = [];
  const outcome = await setUp().run(agent, {}, { emit: (event) => events.push(event.text) });
  expect([outcome.result.detail, events]).toEqual(["It ran into an error of its own.", ["[secret]"]]);
  expect(outcome.diagnostics).toMatch(/^\[secret\] \[secret\].*Error: \[secret\].*a\.js/s);
});

test("a mount that is missing, or would show the state, is refused", async () => {
  const { run, dir } = setUp();
  const link = join(tempDir(), "link");
  mkdirSync(join(dir, "threads"));
  symlinkSync(join(dir, "threads"), link);
  for (const path of ["/", dir, link, "/proc", "/no/such"]) {
    const { result } = await run(sh("true", `mounts: ["${path}"]`));
    expect(result).toMatchObject({ error: "permission_denied", detail: expect.stringContaining("mounts") });
  }
});

describe.for(["bubblewrap", "landlock"])("at the %s level", (level) => {
  test("a mount can be read and not written", async (context) => {
    needLevel(context, level);
    const shelf = folderOf({ book: "read me" });
    const agent = sh(`cat ${shelf}/book; echo x > ${shelf}/book || echo ", only"`, `mounts: ["${shelf}"]`);
    expect(textOf(await setUp(level).run(agent))).toBe("read me, only");
  });

  test("data lasts from run to run, also side by side and with warm processes", async (context) => {
    needLevel(context, level);
    const { run } = setUp(level);
    const agent = sh('cat >> "$DATA_DIR/log"; wc -l < "$DATA_DIR/log"', "persist: shared\nwarm: 1");
    await Promise.all([run(agent, { text: "a" }), run(agent, { text: "b" })]);
    expect(textOf(await run(agent, { text: "c" }))).toBe("3");
    expect(textOf(await run({ ...agent, name: "other" }, { text: "a" }))).toBe("1");
  });

  test.for(["own", "elsewhere"])("a virtual environment's packages are found: %s", async (place, context) => {
    needLevel(context, level);
    needPrograms(context, "python3");
    const outside = join(tempDir(), "env");
    const command = place === "own" ? "./main.py" : `${outside}/bin/python, -c, import dep`;
    const agent = agentOf(`protocol: text\ncommand: [${command}]`, {
      "main.py": "#!/usr/bin/env python3\r\nimport dep",
    });
    const venv = place === "own" ? join(agent.dir, ".venv") : outside;
    execFileSync("python3", ["-m", "venv", "--without-pip", venv]);
    const site = execFileSync(join(venv, "bin/python"), [
      "-c",
      "import site; print(site.getsitepackages()[0], end='')",
    ]);
    writeFileSync(join(String(site), "dep.py"), 'print("fine")');
    expect(textOf(await setUp(level).run(agent))).toBe("fine");
  });
});

test("a warm process that holds a lasting folder is used", async (context) => {
  needLevel(context, "bubblewrap");
  const { run, sandbox } = setUp("bubblewrap");
  const agent = sh(
    'touch "$DATA_DIR/$(date +%s%N)"; n=$(ls "$DATA_DIR" | wc -l); cat; echo $n',
    "persist: shared\nwarm: 1",
  );
  const start = vi.spyOn(sandbox, "start");
  await run(agent);
  await expect.poll(() => start.mock.calls.length).toBe(2);
  expect(textOf(await run(agent))).toBe("2");
  expect(start.mock.calls.filter(([, waiter]) => waiter)).toHaveLength(1);
});
