import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listen, sendJson } from "../../fakes/server.ts";
import { call, lastText, leadBridge } from "../../support/lead.ts";

const recording = { name: "voice.ogg", mediaType: "audio/ogg", bytes: Buffer.from("OggS\0\x02") };

async function listeningBridge(status = 200) {
  const server = await listen((_request, _body, response) => sendJson(response, status, { text: "Call Ann." }));
  onTestFinished(() => server.close());
  return leadBridge({ transcription: { model: "whisper-1", base_url: `${server.url}/v1` } });
}

test.for(["pandoc.docx", "openpyxl.xlsx"])("the model reads %s as Markdown", async (name) => {
  const { model, user } = await leadBridge();
  const path = `/mnt/user-data/uploads/${name}`;
  model.reply(call("read_file", { path }), "Read.");
  const bytes = readFileSync(join(import.meta.dirname, "../../agents/read-document/files", name));
  user.sendDocument({ name, bytes, caption: "read this" });
  await user.next("Read.");
  expect(model.requests.map(lastText)).toEqual([expect.stringContaining(name), expect.stringMatching(/^\| ?---/m)]);
});

test("a voice message is the person's words, and a recording with a caption is only material", async () => {
  const { telegram, model, user } = await listeningBridge();
  model.reply("one", "two");
  user.send({ voice: { ...telegram.world.addFile(recording.bytes), duration: 1, mime_type: recording.mediaType } });
  await user.next("one");
  user.sendDocument({ ...recording, caption: "translate" });
  await user.next("two");
  expect(model.requests.map(lastText)).toEqual([
    expect.stringMatching(/transcript follows\.\]\n\nCall Ann\.$/),
    expect.stringMatching(/It says: "Call Ann\."\]\n\ntranslate$/),
  ]);
});

test.for([
  ["no transcription model is configured", () => leadBridge()],
  ["its transcription failed", () => listeningBridge(401)],
])("the model is told that it cannot hear a recording when %s", async ([reason, open]) => {
  const { model, user } = await open();
  user.sendDocument(recording);
  await user.next();
  expect(lastText(model.requests[0])).toContain(`You cannot hear it: ${reason}.`);
});
