// Runs the built program against the fake Telegram server, and prints the conversation.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { FakeTelegram } from "../test/fakes/telegram.ts";
import { launch, writeConfig } from "../test/support/program.ts";
import { samplePdf } from "./sample-pdf.ts";

const outDir = join(import.meta.dirname, "../state/demo");

function show(speaker: string, text: string): void {
  console.log(`${speaker.padStart(5)} │ ${text.replaceAll("\n", "\n      │ ")}`);
}

const dir = mkdtempSync(join(tmpdir(), "deerbridge-demo-"));
const telegram = await FakeTelegram.start();
writeConfig(dir, { channels: { telegram: { bot_token: telegram.token, api_url: telegram.url } } });
const bridge = launch(dir, ["start"]);
try {
  console.log("Telegram (a fake server on this machine)\n");
  const you = telegram.person("You");
  const [, code] = await bridge.printed(/\?start=(\w+)/);
  show("you", "(opens the owner link that the bot printed)");
  you.say(`/start ${code}`);
  show("bot", (await you.next()).text);

  const caption = "highlight payment, notice";
  show("you", `[agreement.pdf] ${caption}`);
  you.sendDocument({ name: "agreement.pdf", bytes: samplePdf(), caption });
  mkdirSync(outDir, { recursive: true });
  show("bot", (await you.next(/payment/)).text);
  for (let count = 0; count < 3; count++) {
    const { file } = await you.next((sent) => sent.file);
    if (!file) throw new Error("The bot sent no file.");
    writeFileSync(join(outDir, file.name), file.bytes);
    show("bot", `[${file.name}]`);
  }
  console.log(`\nThe highlighted file is ${join(outDir, "agreement-highlighted.pdf")}`);
} catch (error) {
  console.error(bridge.output());
  throw error;
} finally {
  await bridge.stop();
  await telegram.close();
  rmSync(dir, { recursive: true, force: true });
}
