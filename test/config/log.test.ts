import { execa } from "execa";
import { afterEach, expect, it, vi } from "vitest";
import { createLogger } from "../../src/config/log.ts";

const SECRET = '123:a/b+c"d\\é';

afterEach(() => {
  vi.restoreAllMocks();
});

async function logged(options, write, level = "") {
  const stderr = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  write(await createLogger({ ...options, env: { LOG_LEVEL: level } }));
  return stderr.mock.calls.map(([line]) => JSON.parse(line));
}

function runScript(body) {
  const module = JSON.stringify(new URL("../../src/config/log.ts", import.meta.url).href);
  const script = `import { createLogger } from ${module};\n${body}`;
  return execa(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script], { env: { LOG_LEVEL: "" } });
}

it.each([
  ["as it is", SECRET],
  ["in a URL", encodeURIComponent(SECRET)],
  ["in a URL's path", encodeURI(SECRET)],
  ["encoded twice", encodeURIComponent(encodeURIComponent(SECRET))],
  ["in lower-case hex", encodeURIComponent(SECRET).toLowerCase()],
  ["in JSON", JSON.stringify(SECRET).slice(1, -1)],
])("scrubs a secret %s from messages, fields and causes", async (_, form) => {
  const err = new Error("outer", { cause: new Error(`GET /bot${form}/getMe`) });
  const [line] = await logged({ secrets: ["", "123:a", SECRET] }, (log) =>
    log.child({ bound: form }).error({ err, deep: { [form]: [form] } }, `<${form}>`),
  );
  expect(line).toMatchObject({ msg: "<[secret]>", bound: "[secret]", deep: { "[secret]": ["[secret]"] } });
  expect(line.err.cause.message).toBe("GET /bot[secret]/getMe");
  expect(line.err.cause.stack).toContain("GET /bot[secret]/getMe");
});

it("keeps the line valid when a secret looks like a number in it", async () => {
  expect(await logged({ secrets: ["30"] }, (log) => log.info("30"))).toMatchObject([{ level: 30, msg: "[secret]" }]);
});

it("takes its level from LOG_LEVEL before the caller's", async () => {
  const write = (log) => log.debug("detail");
  expect(await logged({ secrets: [] }, write)).toEqual([]);
  expect(await logged({ secrets: [], level: "warn" }, write, "DEBUG")).toHaveLength(1);
  await expect(logged({ secrets: [] }, write, "loud")).rejects.toThrow("LOG_LEVEL must be one of");
});

it("is readable on a terminal", async () => {
  const { stdout, stderr } = await runScript(`
    Object.assign(process.stderr, { isTTY: true, hasColors: () => false });
    (await createLogger({ secrets: ["hush"] })).info({ task: 7 }, "said hush");`);
  expect(stderr).toMatch(/^\[\d\d:\d\d:\d\d\] INFO: said \[secret\] \{"task":7\}$/m);
  expect(stdout).toBe("");
});

it("carries on when stderr is closed", async () => {
  const child = runScript(`
    const log = await createLogger({ secrets: [] });
    for (let line = 0; line < 5; line++) await new Promise((resolve) => setImmediate(resolve, log.info("unread")));
    console.log("alive");`);
  child.stderr.destroy();
  expect((await child).stdout).toBe("alive");
});
