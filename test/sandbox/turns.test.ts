import { setImmediate as settle } from "node:timers/promises";
import { expect, test } from "vitest";
import { createTurns } from "../../src/sandbox/turns.ts";

/** A job's name starts with its person's. */
function open(jobs, memoryMb = 10_000) {
  const takeTurn = createTurns({ jobs, memoryMb });
  const running = new Map();
  return {
    running: () => [...running.keys()].join(" "),
    async ask(names, { sizeMb = 100, signal = new AbortController().signal } = {}) {
      for (const name of names.split(" ")) {
        void takeTurn({ person: name[0], signal }, sizeMb).then((end) => end && running.set(name, end));
        await settle();
      }
    },
    async end(name) {
      running.get(name)();
      running.delete(name);
      await settle();
    },
  };
}

test("one person's flood leaves room for another, and the machine's cap holds", async () => {
  const { ask, end, running } = open(4);
  await ask("a1 a2 a3 a4 a5 a6 b1 c1");
  expect(running()).toBe("a1 a2 a3 b1");
  await end("a1");
  expect(running()).toBe("a2 a3 b1 c1");
  await end("b1");
  expect(running()).toBe("a2 a3 c1 a4");
});

test("memory limits add up, and a job that is larger than the machine runs alone", async () => {
  const { ask, end, running } = open(8, 1000);
  await ask("a1 b1 c1", { sizeMb: 400 });
  await ask("d1", { sizeMb: 5000 });
  await ask("e1", { sizeMb: 1 });
  expect(running()).toBe("a1 b1");
  await end("a1");
  await end("b1");
  await end("c1");
  expect(running()).toBe("d1");
  await end("d1");
  expect(running()).toBe("e1");
});

test("a wait that is given up holds nobody back", async () => {
  const { ask, running } = open(8, 1000);
  const stop = new AbortController();
  await ask("a1", { sizeMb: 600 });
  await ask("b1 c1", { sizeMb: 600, signal: stop.signal });
  await ask("d1 b2");
  stop.abort();
  await settle();
  expect(running()).toBe("a1 d1 b2");
});
