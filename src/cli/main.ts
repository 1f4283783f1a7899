#!/usr/bin/env node
import { CommanderError } from "commander";
import { ConfigError } from "../config/error.ts";
import { createProgram } from "./program.ts";

const FAILED = 1;
const WRONG_USAGE = 2;

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", () => {});

let exitCode = 0;
try {
  await createProgram((code) => {
    exitCode = code;
  }).parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  } else {
    process.stderr.write(`${(error as Error).message}\n`);
    exitCode = error instanceof ConfigError ? WRONG_USAGE : FAILED;
  }
}
// An SDK's idle socket must not keep a finished command alive, but a slow pipe must get all of the output.
await Promise.all(
  [process.stdout, process.stderr].map((stream) => new Promise((flushed) => stream.write("", flushed))),
);
process.exit(exitCode);
