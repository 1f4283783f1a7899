import { type Channel, type CustomTool, createBridge, type Outgoing, ToolError } from "deerbridge";

const stock = new Map([["bolt", 42]]);
const countStock: CustomTool = {
  name: "count_stock",
  description: "How many of an item are in the warehouse.",
  inputSchema: { type: "object", properties: { item: { type: "string" } }, required: ["item"] },
  allowed_users: ["kiosk:visitor"],
  async run({ item }) {
    const count = stock.get(String(item));
    if (count === undefined) throw new ToolError("There is no such item.");
    return `${count} in stock`;
  },
};

// A channel whose only user asks one question.
const kiosk: Channel = {
  async run(inbox, signal) {
    const stopped = new Promise((resolve) => signal.addEventListener("abort", resolve));
    inbox.status("connected");
    const id = crypto.randomUUID();
    const from = { address: { chat: "lobby" }, sender: { id: "visitor", name: "Visitor", isBot: false } };
    const text = "How many bolts are left?";
    await inbox.accept([
      { ...from, type: "message", key: id, id, text, isDirect: true, mentionsBot: false, attachments: [] },
    ]);
    await stopped;
  },
  fits: (body) => textOf(body).length <= 2000,
  async send(to, { body }, { key }) {
    console.log(`${to.chat}: ${textOf(body)}`);
    void bridge.stop();
    return key;
  },
};

function textOf(node: Outgoing["body"] | Outgoing["body"]["children"][number]): string {
  if ("children" in node) return node.children.map(textOf).join(node.type === "root" ? "\n" : "");
  return "value" in node ? node.value : "";
}

// The model comes from config.yaml, or from DEERBRIDGE_MODEL.
const bridge = createBridge({
  channels: [{ name: "kiosk", channel: kiosk, owners: ["manager"], allowed_users: ["visitor"] }],
  tools: [countStock],
});
await bridge.start();
