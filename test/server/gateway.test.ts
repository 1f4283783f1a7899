import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { httpBridge, modelSetting } from "../support/http.ts";
import { call } from "../support/lead.ts";

function formOf(...files: [name: string, content: string][]) {
  const form = new FormData();
  for (const [name, content] of files) form.append("files", new Blob([content]), name);
  return form;
}

test("uploads go with the next message, under safe names of their own", async () => {
  const { json, request, ask, newThread } = await httpBridge({ limits: { file_mb: 1 } });
  const id = await newThread();
  const path = `/api/threads/${id}/uploads`;
  const { files } = await json("POST", path, formOf(["../отчёт 100%.txt", "a"], ["отчёт 100%.txt", "b"]));
  expect(files).toMatchObject([{ filename: "отчёт 100%.txt", size: 1 }, { filename: "отчёт 100% (2).txt" }]);
  expect(await (await request("GET", files[1].artifact_url)).text()).toBe("b");
  expect(await ask(id, "/puppet files")).toContain("отчёт 100%.txt");
  expect(await ask(id, "/puppet files")).toBe("files: ");
  expect(await json("GET", `${path}/list`)).toMatchObject({ count: 2 });
  expect((await request("POST", path, formOf(["big", "x".repeat(1_100_000)]))).status).toBe(413);
  expect((await request("POST", path, {})).status).toBe(422);
});

test("each message keeps its version of a file, also after /new", async () => {
  const { client, request, ask, newThread } = await httpBridge();
  const id = await newThread();
  for (const text of ["/puppet write a.txt 1", "/new", "/puppet write a.txt 2"]) await ask(id, text);
  const { messages } = (await client.threads.getState(id)).values;
  const urls = messages
    .flatMap(({ additional_kwargs }) => additional_kwargs.files ?? [])
    .map((file) => file.artifact_url);
  const latest = `/api/threads/${id}/artifacts/mnt/user-data/outputs/a.txt`;
  const read = async (url: string) => (await request("GET", url)).text();
  expect(await Promise.all([...urls, latest].map(read))).toEqual(["x", "xx", "xx"]);
});

test("artifacts follow no link, leave no folder, and are never a page", async () => {
  const { request, ask, newThread, bridge } = await httpBridge();
  const id = await newThread();
  await ask(id, "/puppet write page.html 5; write picture.svg 5");
  const outputs = join(bridge.config.state_dir, "threads", id, "outputs");
  writeFileSync(join(bridge.dir, "outside.txt"), "outside");
  symlinkSync(join(bridge.dir, "outside.txt"), join(outputs, "link.txt"));
  symlinkSync(bridge.dir, join(outputs, "folder"));
  const get = (name: string) => request("GET", `/api/threads/${id}/artifacts/mnt/user-data/outputs/${name}`);
  for (const name of ["link.txt", "folder/outside.txt", "folder", `${"..%2F".repeat(4)}outside.txt`, "a%00"])
    expect((await get(name)).status, name).toBe(404);
  for (const name of ["page.html", "picture.svg"]) {
    expect(Object.fromEntries((await get(name)).headers)).toMatchObject({
      "content-type": "application/octet-stream",
      "content-disposition": `attachment; filename*=UTF-8''${name}`,
      "content-security-policy": expect.stringContaining("sandbox"),
      "x-content-type-options": "nosniff",
    });
  }
});

test("models, skills and memory are listed, and a fact can be removed", async () => {
  const { model, models } = await modelSetting();
  const { json, ask, newThread } = await httpBridge({ models: [{ ...models[0], api_key: "sk-very-private" }] });
  const listed = await json("GET", "/api/models");
  expect(listed).toMatchObject({ models: [{ name: "main", model: "main-model" }] });
  expect(JSON.stringify(listed)).not.toContain("sk-very-private");
  expect((await json("GET", "/api/skills")).skills[0]).toMatchObject({ category: "public", enabled: true });
  model.reply(call("remember", { fact: "Likes tea" }), "Noted.");
  await ask(await newThread(), "I like tea");
  const { facts } = await json("GET", "/api/memory");
  expect(facts).toMatchObject([{ content: "Likes tea" }]);
  expect(await json("DELETE", `/api/memory/facts/${facts[0].id}`)).toMatchObject({ facts: [] });
});

test("a goal is checked after the next run", async () => {
  const { model, models } = await modelSetting();
  const { json, ask, newThread, bridge } = await httpBridge({ models });
  const id = await newThread();
  const path = `/api/threads/${id}/goal`;
  await json("PUT", path, { objective: "The report is finished" });
  expect(await json("GET", path)).toMatchObject({ goal: { objective: "The report is finished", status: "active" } });
  await ask(id, "begin");
  await bridge.settled();
  expect(JSON.stringify(model.requests[1])).toContain("The report is finished");
  await json("DELETE", path);
  expect(await json("GET", path)).toEqual({ goal: null });
});

test("a scheduled task is made, changed, paused, run and deleted", async () => {
  const { json, request, client, bridge } = await httpBridge();
  const root = "/api/scheduled-tasks";
  const given = {
    title: "Daily",
    prompt: "/puppet say morning",
    schedule_type: "cron",
    schedule_spec: { cron: "0 9 * * *" },
    timezone: "Europe/Berlin",
  };
  for (const bad of [{ schedule_spec: { cron: "soon" } }, { schedule_type: "once" }, { timezone: "Nowhere" }])
    expect((await request("POST", root, { ...given, ...bad })).status).toBe(422);
  expect(await client.threads.search()).toEqual([]);
  const { id, thread_id } = await json("POST", root, given);
  expect(await json("GET", root)).toMatchObject([{ ...given, status: "enabled" }]);
  const schedule_spec = { run_at: new Date(Date.now() + 86_400_000).toISOString().replace(/\.\d+/, ".000") };
  expect(await json("PATCH", `${root}/${id}`, { schedule_spec })).toMatchObject({ title: "Daily", schedule_spec });
  expect(await json("POST", `${root}/${id}/pause`)).toMatchObject({ status: "paused", next_run_at: null });
  expect(await json("POST", `${root}/${id}/resume`)).toMatchObject({ next_run_at: schedule_spec.run_at });
  expect(await json("POST", `${root}/${id}/trigger`)).toEqual({ id, triggered: true });
  await bridge.settled();
  expect((await client.threads.getState(thread_id)).values.messages.at(-1)?.content).toContain("morning");
  await json("DELETE", `${root}/${id}`);
  expect((await request("GET", `${root}/${id}`)).status).toBe(404);
});
