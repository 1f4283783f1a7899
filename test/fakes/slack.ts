import { WebSocketServer } from "ws";
import { type Fault, Faults } from "./faults.ts";
import { type Loopback, listen } from "./server.ts";
import { Chat, type Sent, transcript } from "./slack/chat.ts";
import { type Call, createHandler } from "./slack/http.ts";
import { Person, type Said } from "./slack/person.ts";
import { BOT, World, type WorldOptions } from "./slack/world.ts";
import { type Truthy, Waiting } from "./waiting.ts";

export type { Chat, Person, Sent };

/**
 * A Web API and Socket Mode server on loopback that refuses what Slack refuses.
 *
 *     const slack = await FakeSlack.start();
 *     const [ann, general] = [slack.person("Ann"), slack.channel()];
 *     // Start the bot with slack.settings.
 *     const asked = ann.in(general).say(`${slack.mention} hello`);
 *     const { text } = await ann.in(general, asked).next();
 *     await slack.close();
 */
export class FakeSlack {
  /** Change one to revoke it. */
  readonly tokens = { bot: "xoxb-works-only-on-loopback", app: "xapp-works-only-on-loopback" };
  readonly mention = `<@${BOT.user}>`;
  /** The state itself, for what the methods below do not cover. */
  readonly world: World;
  /** Every request, in order of arrival. */
  readonly calls: Call[] = [];
  readonly #faults = new Faults();
  readonly #waiting = new Waiting(() => this.#describe());
  #server: Loopback | undefined;

  private constructor(options: WorldOptions) {
    this.world = new World(options, () => this.#waiting.changed());
  }

  static async start(options: WorldOptions = {}): Promise<FakeSlack> {
    const fake = new FakeSlack(options);
    const { world, tokens, calls } = fake;
    const changed = (): void => fake.#waiting.changed();
    fake.#server = await listen(createHandler({ world, tokens, calls, faults: fake.#faults, changed }));
    world.origin = fake.#server.url;
    new WebSocketServer({ server: fake.#server.server }).on("connection", (socket) => world.sockets.attach(socket));
    return fake;
  }

  /** The keys of `channels.slack` that aim a bridge here. */
  get settings(): { bot_token: string; app_token: string; api_url: string } {
    return { bot_token: this.tokens.bot, app_token: this.tokens.app, api_url: `${this.world.origin}/api/` };
  }

  /** All that the bot showed, in every chat, in order. */
  get sent(): readonly Sent[] {
    return this.world.sent;
  }

  /** Someone in their direct chat with the bot. `fields` are those of `users.info`, such as `is_restricted`. */
  person(name: string, fields: { id?: string; [field: string]: unknown } = {}): Person {
    const { id = this.world.newId("U") } = fields;
    this.world.users.set(id, { id, team_id: BOT.team, real_name: name, ...fields });
    return new Person(this.world, id, this.world.chats.get(`D${id}`) ?? this.#add(new Chat(`D${id}`, "im")));
  }

  /** People join it with `person.in(channel)`. The kind `im` is a direct chat between two people. */
  channel({ kind = "channels", hasBot = true }: Partial<Pick<Chat, "kind" | "hasBot">> = {}): Chat {
    return this.#add(Object.assign(new Chat(this.world.newId(kind === "im" ? "D" : "C"), kind), { hasBot }));
  }

  /** Sends a message's events again, even acknowledged ones. */
  redeliver({ envelopes }: Said): void {
    for (const { type, payload } of envelopes) this.world.sockets.add(type, payload);
  }

  /** Spoils the next calls of a Web API method, or of `upload`, `download` or `respond`. */
  fail(method: string, fault: Fault, times = 1): void {
    this.#faults.add(method, fault, times);
  }

  /** Cancels the faults that are left. */
  heal(): void {
    this.#faults.clear();
  }

  callsTo(method: string): Call[] {
    return this.calls.filter((call) => call.method === method);
  }

  /** Checks after every request and receipt, so under load keep the condition cheap or use `person.next`. */
  waitFor<T>(condition: () => T, deadlineMs?: number): Promise<Truthy<T>> {
    return this.#waiting.until(condition, deadlineMs);
  }

  /** Resolves once the bot is connected, and no envelope waits for its receipt. */
  async drained(deadlineMs?: number): Promise<void> {
    const { sockets } = this.world;
    await this.#waiting.until(() => sockets.isConnected && sockets.unacked === 0, deadlineMs, "the bot to catch up");
  }

  async close(): Promise<void> {
    this.world.sockets.forget();
    this.world.sockets.disconnect();
    await this.#server?.close();
  }

  #add(chat: Chat): Chat {
    this.world.chats.set(chat.id, chat);
    return chat;
  }

  #describe(): string {
    const calls = this.calls.slice(-10).map(({ method, refusal }) => (refusal ? `${method} (${refusal})` : method));
    return [
      `Envelopes with no receipt: ${this.world.sockets.unacked}. Latest calls: ${calls.join(", ") || "none"}.`,
      `The bot's latest messages:\n${transcript(this.sent)}`,
    ].join("\n");
  }
}
