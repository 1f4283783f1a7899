// The three fakes behind one interface.

import { FakeDiscord } from "../../test/fakes/discord.ts";
import type { Fault } from "../../test/fakes/faults.ts";
import { FakeSlack } from "../../test/fakes/slack.ts";
import { FakeTelegram } from "../../test/fakes/telegram.ts";
import type { Random } from "./random.ts";

export interface File {
  readonly name: string;
  readonly bytes: Buffer;
}

/** A message from the bot, as it stands now. */
export interface Shown {
  readonly text: string;
  readonly file?: File;
  readonly isDeleted: boolean;
}

/** One person in one conversation. */
export interface Seat {
  readonly shown: readonly Shown[];
  /** Returns how to deliver its event again. With `isWithheld`, which needs `canReorder`, that is its first delivery. */
  say(text: string, file?: File, isWithheld?: boolean): () => void;
  block(): void;
}

export interface Platform {
  readonly name: "telegram" | "slack" | "discord";
  readonly settings: object;
  /** The calls that the storm spoils. One that is listed twice is spoilt twice as often. */
  readonly methods: readonly string[];
  /** Telegram and Discord number their events, and deliver them in that order. */
  readonly canReorder: boolean;
  readonly fake: {
    readonly calls: unknown[];
    fail(method: string, fault: Fault): void;
    heal(): void;
    close(): Promise<void>;
  };
  seat(place: "direct" | "group"): Seat;
  isConnected(): boolean;
  /** How many events it would deliver again. Discord takes no receipts. */
  unacknowledged?(): number;
  cutConnection(random: Random): void;
}

export const PLATFORMS = { telegram, slack, discord };

async function telegram(): Promise<Platform> {
  const fake = await FakeTelegram.start();
  const { updates } = fake.world;
  return {
    name: "telegram",
    settings: { bot_token: fake.token, api_url: fake.url, allowed_users: ["*"] },
    methods: ["getUpdates", "sendMessage", "sendMessage", "editMessageText", "sendDocument", "getFile", "download"],
    canReorder: false,
    fake,
    seat(place) {
      const person = place === "direct" ? fake.person("Ann") : fake.person("Bob").in(fake.group());
      return {
        shown: person.chat.sent,
        say(words, file) {
          const text = place === "direct" ? words : `${fake.mention} ${words}`;
          const { update } = file ? person.sendDocument({ ...file, caption: text }) : person.say(text);
          // Telegram never serves an update ahead of an earlier one that is still unconfirmed.
          return () => updates.isConfirmed(update) && fake.redeliver(update);
        },
        block: () => Object.assign(person.chat, { isBlocked: true }),
      };
    },
    isConnected: () => updates.isPolling,
    unacknowledged: () => fake.unconfirmed,
    cutConnection: () => updates.interrupt(),
  };
}

async function slack(): Promise<Platform> {
  const fake = await FakeSlack.start();
  const { world } = fake;
  const reads = ["users.info", "users.conversations", "conversations.history", "conversations.replies", "download"];
  const uploads = ["files.getUploadURLExternal", "upload", "files.completeUploadExternal"];
  return {
    name: "slack",
    settings: { ...fake.settings, allowed_users: ["*"] },
    methods: ["apps.connections.open", ...Array(4).fill("chat.postMessage"), "chat.update", ...reads, ...uploads],
    canReorder: true,
    fake,
    seat(place) {
      const own = fake.person("Ann");
      const chat = place === "direct" ? own.chat : fake.channel();
      const root = place === "group" ? own.in(chat).say("A thread.", { events: [] }) : undefined;
      const person = own.in(chat, root);
      return {
        shown: chat.sent,
        say(words, file, isWithheld) {
          const text = root ? `${fake.mention} ${words}` : words;
          const saying = isWithheld ? { events: [] } : {};
          const said = file ? person.sendDocument({ ...file, ...saying, caption: text }) : person.say(text, saying);
          return () => world.emit(chat, { ...chat.messages.get(said.id) });
        },
        block: () => Object.assign(chat, { isReadOnly: true }),
      };
    },
    isConnected: () => world.sockets.isConnected,
    unacknowledged: () => world.sockets.unacked,
    cutConnection: (random) => world.sockets.disconnect(random.pick([undefined, "refresh_requested"] as const)),
  };
}

async function discord(): Promise<Platform> {
  const fake = await FakeDiscord.start();
  const guild = fake.world.addGuild();
  const userIds: string[] = [];
  return {
    name: "discord",
    // A first direct message in a gap is found only for someone whom the bot knows by id.
    settings: { bot_token: fake.token, api_url: fake.url, allowed_users: userIds },
    methods: ["getGateway", ...Array(3).fill("createMessage"), "editMessage", "listMessages", "getChannel", "download"],
    canReorder: false,
    fake,
    seat(place) {
      const person = place === "direct" ? fake.person("Ann") : fake.person("Bob").in(fake.channel({ guild }));
      userIds.push(person.id);
      return {
        shown: person.chat.sent,
        say(words, file) {
          const message = person.say(place === "direct" ? words : `${fake.mention} ${words}`, {
            files: file && [file],
          });
          return () => fake.redeliver(message);
        },
        block: () => person.chat.denied.add("send"),
      };
    },
    isConnected: () => fake.gateway.isConnected,
    cutConnection: (random) => fake.gateway.drop({ canResume: random.chance(70) }),
  };
}
