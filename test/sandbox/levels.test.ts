import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmodSync, closeSync, existsSync, openSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { privateCheckout, USERS } from "./checkout.ts";
import { countProcesses, needLevel } from "./machine.ts";

const SOON = { timeout: 10_000 };

async function listen(address) {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(address), "listening");
  onTestFinished(() => void server.close());
  if (address.path) chmodSync(address.path, 0o777);
  return address.path ? address : { ...address, port: server.address().port };
}

/** Runs the canary agent against one canary of each kind. */
async function tryCanaries(isolation, user) {
  const { dir, run } = privateCheckout(user);
  const read = ["notes.txt", "config.yaml", ".env", "state/bridge.db"].map((path) => join(dir, path));
  const write = ["planted", "state/planted", "dist/agents/canary/planted"].map((path) => join(dir, path));
  const listeners = { tcp: await listen({ host: "127.0.0.1", port: 0 }), unix: await listen({ path: join(dir, "s") }) };
  const upload = join(dir, "state/upload.txt");
  const outcome = await run({
    isolation,
    agent: "canary",
    fields: { read, write, listeners, link: read[0] },
    files: [{ path: upload, name: "upload.txt", mediaType: "text/plain", bytes: 8 }],
  });
  expect(outcome.result, outcome.diagnostics).toMatchObject({ status: "success" });
  return { ...outcome, data: outcome.result.data, dir, read, write, upload };
}

/** Starts a bridge whose agent has a grandchild and does not end. */
async function startLingering(isolation, checkout) {
  const grandchild = randomUUID();
  const bridge = checkout.start({ isolation, agent: "canary", fields: { grandchild, lingers: true } });
  await once(bridge.stderr, "data");
  return { bridge, grandchild };
}

describe.each(USERS)("in a private checkout, as $who", ({ user }) => {
  test("with no isolation every canary is reached, yet the link is not followed", async () => {
    const { data, read, write, skipped } = await tryCanaries("none", user);
    expect(data).toMatchObject({ read, wrote: write, reached: ["tcp", "unix"], linked: true });
    expect(skipped).toEqual(["link.txt"]);
  });

  test.for(["bubblewrap", "landlock", "node"])("%s keeps its promises", async (isolation, context) => {
    needLevel(context, isolation, user);
    const { data, dir, write, upload, files, skipped, level } = await tryCanaries(isolation, user);

    expect(level).toBe(isolation);
    expect(data).toMatchObject({
      read: [],
      reached: isolation === "node" ? ["tcp", "unix"] : [],
      inputs: ["original"],
    });
    expect(write.filter((path) => existsSync(path))).toEqual([]);
    expect(JSON.stringify(data.env)).not.toContain("BRIDGE_TOKEN");
    expect(data.env.PATH).toBe("/usr/local/bin:/usr/bin:/bin");
    expect([readFileSync(upload, "utf8"), statSync(upload).mode & 0o777]).toEqual(["original", 0o600]);
    expect(files.map(({ name }) => name)).toEqual(["result.txt"]);
    expect(readdirSync(join(dir, "result"))).toEqual(["result.txt"]);
    expect(skipped).toEqual(data.linked ? ["link.txt"] : []);
    expect(readdirSync(join(dir, "state/slots"))).toEqual([]);
    if (isolation === "bubblewrap") expect(data).toMatchObject({ uid: 65534, linked: true });
  });

  test("node lets no process start, and refuses the operator's agents with the fix", async () => {
    const { run } = privateCheckout(user, { "my-agents/own/agent.yaml": "{ description: x, command: [node, x.js] }" });
    const builtIn = await run({ isolation: "node", agent: "canary", fields: { grandchild: randomUUID() } });
    expect(builtIn.result.data.spawned).toBe(false);
    const { result } = await run({ isolation: "node", agent: "own" });
    expect(result).toMatchObject({ error: "permission_denied", detail: expect.stringContaining("isolation: none") });
  });

  test("node refuses an agent whose folder holds a hidden file", async () => {
    const { run } = privateCheckout(user, { "dist/agents/canary/.env": "canary" });
    const { result } = await run({ isolation: "node", agent: "canary", hidden: ["dist/agents/canary/.env"] });
    expect(result.error).toBe("permission_denied");
  });

  describe.each(["bubblewrap", "landlock"])("%s", (isolation) => {
    test("hides the config and state within an agent's own folder", async (context) => {
      needLevel(context, isolation, user);
      const names = ["open.txt", ".env", "state/db"].map((name) => `dist/agents/canary/${name}`);
      const { dir, run } = privateCheckout(user, Object.fromEntries(names.map((name) => [name, "canary"])));
      const order = {
        isolation,
        agent: "canary",
        hidden: [names[1], "dist/agents/canary/state"],
        fields: { read: names.map((name) => join(dir, name)) },
      };
      expect((await run(order)).result.data.read).toEqual([join(dir, names[0])]);
      // Under root a private folder is shown as a copy, and a public one as it is.
      for (const name of readdirSync(join(dir, "dist/agents/canary"), { recursive: true }).concat(".")) {
        chmodSync(join(dir, "dist/agents/canary", name), 0o755);
      }
      expect((await run(order)).result.data.read).toEqual([join(dir, names[0])]);
    });

    test("passes on no descriptor that the bridge inherited, and shows no other process's environment", async (context) => {
      needLevel(context, isolation, user);
      const script =
        "{ cat <&40; cat /proc/*/environ; } 2>/dev/null | grep -ac -e ^canary -e BRIDGE_TOKEN >&2; echo {}";
      const manifest = JSON.stringify({ description: "x", command: ["bash", "-c", script] });
      const { dir, run } = privateCheckout(user, { "my-agents/own/agent.yaml": manifest });
      const fd = openSync(join(dir, "notes.txt"), "r");
      onTestFinished(() => closeSync(fd));
      const { diagnostics } = await run({ isolation, agent: "own" }, { inherit: [...Array(37).fill("ignore"), fd] });
      expect(diagnostics.split("\n")).toContain("0");
    });

    test("removes a slot that the agent locked", async (context) => {
      needLevel(context, isolation, user);
      const script = 'cd "$TMPDIR" && mkdir -p a/b && touch a/b/c && chmod 0 a/b a && echo {}';
      const manifest = JSON.stringify({ description: "x", command: ["sh", "-c", script] });
      const { dir, run } = privateCheckout(user, { "my-agents/own/agent.yaml": manifest });
      expect((await run({ isolation, agent: "own" })).result.status).toBe("success");
      expect(readdirSync(join(dir, "state/slots"))).toEqual([]);
    });
  });

  describe.each(["bubblewrap", "landlock", ...(process.platform === "linux" ? ["none"] : [])])("%s", (isolation) => {
    test("ends a grandchild when the agent exits, and when the run is cancelled", async (context) => {
      needLevel(context, isolation, user);
      const { run } = privateCheckout(user);
      const grandchild = randomUUID();
      const exited = await run({ isolation, agent: "canary", fields: { grandchild } });
      expect(exited.result.data.spawned).toBe(true);
      await expect.poll(() => countProcesses(grandchild), SOON).toBe(0);

      const cancelled = await run({ isolation, agent: "canary", fields: { grandchild, lingers: true }, cancels: true });
      expect(cancelled.result).toMatchObject({ error: "cancelled", exit_code: null });
      await expect.poll(() => countProcesses(grandchild), SOON).toBe(0);
    });

    test("sweeps up after a killed bridge, and leaves a live one alone", async (context) => {
      needLevel(context, isolation, user);
      const checkout = privateCheckout(user);
      const slots = () => readdirSync(join(checkout.dir, "state/slots"));
      const { bridge, grandchild } = await startLingering(isolation, checkout);

      await checkout.run({ isolation });
      // The bridge's own command line holds the word too.
      expect([countProcesses(grandchild), slots().length]).toEqual([2, 1]);

      bridge.kill("SIGKILL");
      await once(bridge, "exit");
      if (isolation === "bubblewrap") await expect.poll(() => countProcesses(grandchild), SOON).toBe(0);
      await checkout.run({ isolation });
      await expect.poll(() => countProcesses(grandchild), SOON).toBe(0);
      expect(slots()).toEqual([]);
    });
  });

  test("auto passes over a bubblewrap that fails, or that does not confine", async (context) => {
    needLevel(context, "landlock", user);
    const fakes = {
      "fails/bwrap": "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1",
      "leaks/bwrap": `#!/bin/sh\ncat >/dev/null; printf '["file"]'`,
    };
    const { dir, run } = privateCheckout(user, fakes);
    for (const fake of Object.keys(fakes)) {
      chmodSync(join(dir, fake), 0o700);
      const { level } = await run({ isolation: "auto", agent: "canary" }, { env: { PATH: join(dir, fake, "..") } });
      expect(level).toBe("landlock");
    }
  });
});
