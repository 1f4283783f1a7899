// Makes a list of tool calls in a thread that has an upload and a result, as another user and under a strict umask.
import { linkSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { openIn, put } from "./rig.ts";

const { isolation, calls } = JSON.parse(process.argv[2]);
process.umask(0o077);
const linked = async () => [{ name: "earlier.txt", bytes: 8 }];
const { threadDir, call, take } = await openIn(process.cwd(), isolation, { linked });
put(join(threadDir, "uploads/in.txt"), "upload\n");
put(join(threadDir, "outbox/earlier.txt"), "earlier\n");
mkdirSync(join(threadDir, "outputs"));
linkSync(join(threadDir, "outbox/earlier.txt"), join(threadDir, "outputs/earlier.txt"));

const results = {};
for (const [label, [name, input]] of Object.entries(calls)) results[label] = await call(name, input);
console.log(JSON.stringify({ results, threadDir, taken: await take() }));
