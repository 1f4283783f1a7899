import { createBridge } from "deerbridge";

const bridge = createBridge({ config: { state_dir: "./state" } });
await bridge.start();
try {
  const { text, files, conversation } = await bridge.ask("highlight payment", { files: ["agreement.pdf"] });
  console.log(text);
  for (const { name, data } of files) console.log(`${name}: ${data.length} bytes`);

  // The same thread, which still has the file.
  for await (const event of bridge.stream("highlight notice", { conversation })) {
    console.log(event.type === "answer" ? event.answer.text : event);
  }
} finally {
  await bridge.stop();
}
