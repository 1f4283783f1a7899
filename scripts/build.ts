// Builds dist/: the program, the console, the library with its types, and a folder for each built-in agent.
import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { buildAgent } from "./build-agent.ts";
import { buildConsole } from "./build-console.ts";
import { buildProgram, buildTypes } from "./build-program.ts";

const root = join(import.meta.dirname, "..");

const agents = (await readdir(join(root, "agents"))).filter((name) =>
  existsSync(join(root, "agents", name, "agent.yaml")),
);
await Promise.all([
  buildProgram(root),
  buildConsole(root),
  buildTypes(root),
  ...agents.map((name) => buildAgent(root, name)),
]);
