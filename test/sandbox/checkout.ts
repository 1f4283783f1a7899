import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { build } from "esbuild";
import { expect, onTestFinished } from "vitest";
import { FIXTURES, LANDSTRIP, ROOT, tempDir } from "./machine.ts";

const ORDINARY = { uid: 54321, gid: 54321 };

export const USERS =
  process.getuid() === 0
    ? [
        { who: "root", user: {} },
        { who: "an ordinary user", user: ORDINARY },
      ]
    : [{ who: "an ordinary user", user: {} }];

const bundle = await build({
  entryPoints: [join(import.meta.dirname, "bridge.ts")],
  bundle: true,
  write: false,
  platform: "node",
  format: "esm",
  banner: {
    js: 'import { createRequire as requireFrom } from "module"; const require = requireFrom(import.meta.url);',
  },
});

/** An installation that only its user can enter or read, as a clone under umask 077 is. `canary` is built in. */
export function privateCheckout(user, furtherFiles = {}) {
  const dir = tempDir();
  const files = {
    "package.json": "{}",
    "dist/chunks/bridge.mjs": bundle.outputFiles[0].contents,
    "config.yaml": "canary",
    ".env": "canary",
    "notes.txt": "canary",
    "state/bridge.db": "canary",
    "state/upload.txt": "original",
    ...furtherFiles,
  };
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
  cpSync(join(FIXTURES, "canary"), join(dir, "dist/agents/canary"), { recursive: true });
  if (existsSync(join(ROOT, LANDSTRIP))) cpSync(join(ROOT, LANDSTRIP), join(dir, LANDSTRIP), { recursive: true });
  const node = nodeFor(user, dir);
  execFileSync("chmod", ["-R", "go-rwx", dir]);
  if (user.uid !== undefined) execFileSync("chown", ["-R", `${user.uid}:${user.gid}`, dir]);

  const start = (order, { inherit = [], env } = {}) => {
    const bridge = spawn(node, ["dist/chunks/bridge.mjs", JSON.stringify(order)], {
      ...user,
      cwd: dir,
      env: { PATH: "/usr/bin:/bin", BRIDGE_TOKEN: "canary", ...env },
      stdio: ["ignore", "pipe", "pipe", ...inherit],
    });
    onTestFinished(() => void bridge.kill("SIGKILL"));
    return bridge;
  };
  const run = async (order, options) => {
    const bridge = start(order, options);
    const [stdout, stderr, [code]] = await Promise.all([
      text(bridge.stdout),
      text(bridge.stderr),
      once(bridge, "exit"),
    ]);
    expect(code, stderr).toBe(0);
    return stdout === "" ? undefined : JSON.parse(stdout);
  };
  return { dir, start, run };
}

/** The running Node, or a copy if it lies where this user cannot go. */
function nodeFor(user, dir) {
  if (spawnSync(process.execPath, ["--version"], { ...user, cwd: "/" }).status === 0) return process.execPath;
  const [copy, lib] = [join(dir, "node/bin/node"), join(process.execPath, "../../lib")];
  cpSync(process.execPath, copy);
  const filter = (path) => path === lib || /\.so[.\d]*$/.test(path);
  if (existsSync(lib)) cpSync(lib, join(dir, "node/lib"), { recursive: true, verbatimSymlinks: true, filter });
  return copy;
}
