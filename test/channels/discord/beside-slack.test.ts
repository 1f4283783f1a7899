// Slack's SDK must load first: its undici then becomes the dispatcher of the whole process.
import "../../../channels/slack/channel.ts";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempDir } from "../../support/bridge.ts";
import { signal } from "../support.ts";
import { rig } from "./rig.ts";

test("a file is sent in a process that also serves Slack", async () => {
  const { channel, ann } = await rig({ timing: { uploadDeadlineMs: 10_000 } });
  const file = { path: join(tempDir(), "a"), name: "a.txt", mediaType: "text/plain", bytes: 2 };
  writeFileSync(file.path, "ab");
  await channel.files.send({ chat: ann.chat.id }, file, { key: "file", signal });
  expect(String(ann.chat.sent[0].file.bytes)).toBe("ab");
});
