// Each folder of test/fixtures/state was written by the version that introduced its format, and is never remade.
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { tempDir, testBridge } from "../support/bridge.ts";
import { call, lastText, leadSetting } from "../support/lead.ts";

const STATES = join(import.meta.dirname, "../fixtures/state");

afterEach(() => void vi.useRealTimers());

test.for(readdirSync(STATES))("a state of %s opens whole", async (format) => {
  vi.setSystemTime("2027-01-04T08:05Z");
  const { telegram, model, user, owner, settings } = await leadSetting();
  const dir = tempDir();
  cpSync(join(STATES, format), join(dir, "state"), { recursive: true });
  const bridge = await testBridge({ ...settings, database_url: undefined }, dir);

  await user.next("Not yet sent");
  expect((await user.next()).file.bytes.toString()).toBe("xxxxx");
  owner.say("this");
  await owner.next("answer: this");
  const approved = telegram.person("Sam", { id: 3 });
  approved.say("/whoami");
  await approved.next("You are");

  model.reply(call("read_file", { path: "/mnt/user-data/uploads/note.txt" }), "Read.");
  user.say("what was in my note?");
  await user.next("Read.");
  const [, request] = model.requests;
  expect([request.model, lastText(request)]).toEqual(["other-model", expect.stringContaining("Buy more tea.")]);
  expect(JSON.stringify(request.messages)).toMatch(/- Likes green tea.*I like green tea.*Noted/);

  vi.setSystemTime("2027-01-04T09:00Z");
  bridge.store.announce({ type: "scheduled" });
  await user.next("Reminder: Water the plants");
});
