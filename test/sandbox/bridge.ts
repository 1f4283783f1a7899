// The least of a bridge, bundled into a test's checkout so that it can run as another user and be killed.
import { join } from "node:path";
import { createRegistry } from "../../src/registry/registry.ts";
import { createRunner } from "../../src/runners/run-agent.ts";
import { createSandbox } from "../../src/sandbox/sandbox.ts";

const { isolation, agent, fields, files = [], cancels, hidden = [] } = JSON.parse(process.argv[2]);
const here = (path) => join(process.cwd(), path);
const log = { debug() {}, info() {}, warn() {} };
const sandbox = createSandbox({
  isolation,
  scratchDir: here("state/slots"),
  hidden: ["config.yaml", ".env", "state", ...hidden].map(here),
  log,
});
const registry = createRegistry({ agentDirs: [here("my-agents")], log });
const runAgent = createRunner({
  sandbox,
  stateDir: here("state"),
  defaults: { timeoutSeconds: 30, memoryMb: 256 },
  log,
});

await sandbox.sweep();
if (agent !== undefined) {
  const controller = new AbortController();
  const request = {
    runId: "r1",
    text: "",
    fields,
    files,
    sender: { id: "t:1", name: "Ann" },
    resultDir: here("result"),
  };
  const emit = ({ text }) => (cancels ? controller.abort() : console.error(text));
  const outcome = await runAgent(registry.agent(agent), request, { signal: controller.signal, emit });
  console.log(JSON.stringify({ ...outcome, level: await sandbox.level() }));
}
await sandbox.close();
