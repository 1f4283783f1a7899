import { expect, test } from "vitest";
import { Slots } from "../../src/shared/slots.ts";

test("people take turns, however much each has waiting, and a failure frees its slot", async () => {
  const slots = new Slots(1);
  const order = [];
  const work = (name) => async () => {
    order.push(name);
    if (name === "a2") throw new Error("no");
  };
  await Promise.allSettled(["a1", "a2", "a3", "a4", "b1", "c1", "b2"].map((name) => slots.use(name[0], work(name))));
  expect(order).toEqual(["a1", "a2", "b1", "c1", "a3", "b2", "a4"]);
});
