import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { parseMarkdown } from "../../../src/delivery/markdown.ts";
import { tempDir } from "../../support/bridge.ts";
import { signal } from "../support.ts";
import { rig } from "./rig.ts";

test("once its nonce may have lapsed, a send is found by what it says", async () => {
  const { channel, ann } = await rig();
  const to = { chat: ann.chat.id };
  const content = { body: parseMarkdown("**Done.**") };
  const file = { path: join(tempDir(), "a"), name: "a b.txt", mediaType: "text/plain", bytes: 2 };
  writeFileSync(file.path, "ab");
  const sinceMs = Date.now();
  const previous = await channel.send(to, content, { key: "previous", signal });
  for (let count = 0; count < 150; count++) ann.say("**Done.**");
  const find = (sought) => channel.findSent(to, { key: "k", sinceMs, after: previous, ...sought }, signal);
  const textId = await channel.send(to, content, { key: "text", signal });
  const fileId = await channel.files.send(to, file, { key: "file", signal });
  expect(await find({ content })).toBeUndefined();

  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 600_000 });
  onTestFinished(() => void vi.useRealTimers());
  expect([await find({ content }), await find({ content: file })]).toEqual([textId, fileId]);
  const others = [
    { content, after: textId },
    { content: { ...file, bytes: 3 } },
    { content: { ...file, name: "c" } },
    {},
  ];
  for (const sought of others) expect(await find(sought)).toBeUndefined();
});
