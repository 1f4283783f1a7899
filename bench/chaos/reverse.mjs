// An untidy agent: it reverses its file, and leaves a process for the sandbox to end.
import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const { text, files, output_dir } = await json(process.stdin);
const [mark, delayMs] = text.split(" ");
spawn("/bin/sleep", ["1800"], { argv0: process.argv[2], stdio: "ignore" }).unref();
await sleep(Number(delayMs));
for (const { path, name } of files) writeFileSync(`${output_dir}/${name}`, readFileSync(path).reverse());
console.log(JSON.stringify({ text: mark }));
