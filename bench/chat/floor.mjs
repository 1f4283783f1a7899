// The least that a bot can do. It stores nothing, and does not await its answers, so chats run side by side.
import { Bot } from "grammy";

const [token, apiRoot, modelUrl] = process.argv.slice(2);
const bot = new Bot(token, { client: { apiRoot } });
async function answer(ctx) {
  const body = JSON.stringify({ model: "instant", messages: [{ role: "user", content: ctx.message.text }] });
  const response = await fetch(`${modelUrl}/chat/completions`, { method: "POST", body });
  await ctx.reply((await response.json()).choices[0].message.content);
}
bot.on("message:text", (ctx) => void answer(ctx));
await bot.start();
