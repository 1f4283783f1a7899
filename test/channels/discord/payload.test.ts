import { readFile } from "node:fs/promises";
import { expect, test, vi } from "vitest";
import { filePayload } from "../../../channels/discord/send/payload.ts";

vi.mock("node:fs/promises", { spy: true });

test.each([
  ["EMFILE", "retry"],
  ["ENOENT", "rejected"],
])("a file that fails to open with %s is a failure of the kind %s", async (code, kind) => {
  vi.mocked(readFile).mockRejectedValueOnce(Object.assign(new Error(code), { code }));
  const file = { path: "a.pdf", name: "a.pdf", mediaType: "application/pdf", bytes: 1 };
  await expect(filePayload(file)).rejects.toMatchObject({ failure: { kind } });
});
