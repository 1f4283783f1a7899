// Everything that the bridge says to people in chat, as Markdown. Others' text goes through `literal` or `code`.
import type { MenuCommand } from "../contract/channel.ts";
import type { Address } from "../contract/incoming.ts";
import { code, fenced, literal, literalLines } from "./escape.ts";
import { bullets, clip, duration, size } from "./format.ts";

interface Someone {
  readonly person: string;
  readonly name: string;
}

interface Described {
  readonly name: string;
  readonly description: string;
  readonly chatCommand?: string;
}

interface ListedFile {
  readonly folder: "uploads" | "outputs";
  readonly name: string;
  readonly bytes: number;
}

interface Status {
  readonly threadId: string;
  readonly agent: { readonly name: string; readonly source: keyof typeof SOURCES };
  readonly running?: { readonly taskId: number; readonly agent: string; readonly forMs: number };
  readonly isAsking: boolean;
  readonly queued: number;
  readonly files: readonly ListedFile[];
}

const SOURCES = {
  thread: "pinned to this thread",
  person: "your default",
  channel: "this channel's default",
  default: "the default",
};

const KINDS: readonly (readonly [RegExp, string])[] = [
  [/msword|wordprocessing/, "a Word document. Save it as a PDF and send that"],
  [/ms-excel|spreadsheet/, "a spreadsheet"],
  [/^image\//, "a picture"],
  [/^audio\//, "a recording"],
  [/^video\//, "a video"],
  [/^text\//, "a text file"],
];

/** The bridge's own error codes. Any other is the agent's, whose detail speaks for itself. */
const FAILURES: ReadonlyMap<string, string> = new Map([
  ["timeout", "ran out of time"],
  ["oom", "ran out of memory"],
  ["permission_denied", "is not allowed to run"],
  ["invalid_output", "gave an answer that I can't read"],
  ["scheduler_error", "could not be started"],
  ["sub_agent_failed", "failed"],
]);

const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? "" : "s"}`;
const bold = (text: string): string => `**${literal(clip(text, 200))}**`;
const who = ({ name, person }: Someone): string => `${bold(name || person)} (${code(person)})`;
const total = (files: readonly ListedFile[]): string => size(files.reduce((sum, file) => sum + file.bytes, 0));
const entry = (lead: string, description: string): string => `${lead} – ${literal(clip(description, 200))}`;

export const say = {
  help: {
    about: "Shows what I can do",
    aboutStart: "Says hello, and shows what I can do",
    text: (menu: readonly MenuCommand[], note?: string): string =>
      `Send me a message or a file, or use a command:\n\n${menu
        .map(({ name, usage, description }) => entry(`/${literal(usage ? `${name} ${usage}` : name)}`, description))
        .join("\n")}${note ? `\n\n${note}` : ""}`,
  },
  new: { about: "Starts a fresh thread", done: "Started a fresh thread." },
  status: {
    about: "Shows this thread and what is running",
    text: ({ threadId, agent, running, isAsking, queued, files }: Status): string =>
      [
        `**Thread:** ${code(threadId)}`,
        `**Agent:** ${literal(agent.name)} (${SOURCES[agent.source]})`,
        "**Model:** none is configured",
        `**Running:** ${running ? `task ${running.taskId} on ${literal(running.agent)}, for ${duration(running.forMs)}` : "nothing"}`,
        ...(isAsking ? ["**Waiting for:** your answer"] : []),
        `**Queued:** ${queued}`,
        `**Files:** ${files.length === 0 ? "none" : `${files.length} (${total(files)})`}`,
      ].join("\n"),
  },
  stop: {
    about: "Stops what is running, and empties the queue",
    done({ running, queued, wasAsking }: { running: number; queued: number; wasAsking: boolean }): string {
      const dropped = queued > 0 ? ` Dropped ${count(queued, "queued message")}.` : "";
      return running + queued > 0 || wasAsking ? `Stopped.${dropped}` : "Nothing of yours is running.";
    },
  },
  retry: { about: "Runs your last task again", nothing: "There is nothing of yours to retry in this thread." },
  agent: {
    about: "Lists the agents, or starts a thread with one",
    leadWithoutModel: "Hands each message to the agent that takes its file or is named by its first word.",
    list: (agents: readonly Described[], current: string): string =>
      `${bullets(
        agents.map(({ name, description }) => entry(bold(name) + (name === current ? " (current)" : ""), description)),
      )}\n\n/agent use NAME starts a fresh thread with one.`,
    pinned: (name: string): string => `Started a fresh thread with ${bold(name)}.`,
    unknown: (typed: string, near?: string): string =>
      `There is no agent named ${bold(typed)}. ${near ? `Did you mean ${bold(near)}?` : "See /agent list."}`,
  },
  whoami: {
    about: "Shows your id and this chat's",
    text: (caller: Someone & { id: string; isOwner: boolean }, { chat, topic }: Address): string =>
      [
        `You are ${who(caller)}${caller.isOwner ? ", an owner" : ""}.`,
        `**User id:** ${code(caller.id)}`,
        `**Chat id:** ${code(chat)}`,
        ...(topic ? [`**Topic:** ${code(topic)}`] : []),
      ].join("\n"),
  },
  delete: {
    about: "Erases this thread, or all that is stored about you",
    usage: "/delete erases this thread, and /delete all erases everything that is stored about you.",
    ownersOnly: "Only an owner can delete a shared thread. /delete all erases what is stored about you.",
    nothing: "This thread holds nothing to delete.",
    confirmThread: "Erase this thread, with its messages and files? This can't be undone.",
    confirmAll: "Erase all your threads, messages and files? This can't be undone.",
    yes: "Delete",
    no: "Cancel",
    kept: "Nothing was deleted.",
    erasedThread: "Deleted this thread and its files.",
    erasedAll: "Deleted all your threads, messages and files. You can still use the bot.",
  },
  files: {
    about: "Lists this thread's files",
    list(files: readonly ListedFile[]): string {
      const section = (title: string, folder: ListedFile["folder"]): string[] => {
        const lines = files
          .filter((file) => file.folder === folder)
          .map((file) => `${literal(file.name)} (${size(file.bytes)})`);
        return lines.length > 0 ? [`**${title}**\n${bullets(lines)}`] : [];
      };
      return (
        [...section("Uploads", "uploads"), ...section("Results", "outputs")].join("\n\n") || "This thread has no files."
      );
    },
    tooBig: (name: string, maxBytes: number): string =>
      `${bold(name)} is too big: I can take files of up to ${size(maxBytes)} here. Split or compress it, and send it again.`,
    threadFull: (name: string, maxBytes: number): string =>
      `${bold(name)} doesn't fit: a thread holds ${size(maxBytes)} of files. Send /new, then the file again.`,
    notDownloaded: (name: string, reason: string): string => `I couldn't download ${bold(name)}. ${literal(reason)}`,
    skipped: (names: readonly string[]): string =>
      `Not sent, being links, special files or past a limit: ${literal(clip(names.join(", "), 500))}`,
  },
  command: {
    nearMiss: (name: string): string => `I don't know that command. Did you mean /${literal(name)}?`,
    ownersOnly: (name: string): string => `Only an owner can use /${literal(name)} here.`,
    received: "Got it. The answer follows in the chat.",
    buttonExpired: "That button has expired or was already used.",
    notYourButton: (name: string): string => `${literal(name)}, that button is for someone else.`,
    internalError: "Something went wrong on my side, and I couldn't take that message. Please send it again.",
  },
  pairing: {
    nowOwner: "You are now the owner of this bot. Send me a PDF with the words to highlight, or see /help.",
    stranger: (request: Someone & { code: string }): string =>
      `This bot is private. Your pairing code is ${code(request.code)}, and your id is ${code(request.person)}.\n\n` +
      `Its owner can let you in with ${code(`deerbridge pair approve ${request.code}`)}.`,
    askOwner: (request: Someone & { code: string }): string =>
      `${who(request)} asks to use this bot, with the pairing code ${code(request.code)}.`,
    approve: "Approve",
    deny: "Deny",
    approved: (request: Someone): string => `Approved ${who(request)}.`,
    denied: (request: Someone): string => `Denied ${who(request)}.`,
    alreadySettled: "That request was already settled, or has expired.",
    welcome: "You're approved. I didn't keep your earlier messages, so please send them again, or see /help.",
  },
  limits: {
    tooFast: (limit: number): string =>
      `You sent more than ${count(limit, "message")} in a minute, so I'm not taking this one or the next. Wait a minute, then send them again.`,
    queueFull: (limit: number): string =>
      `This thread's queue is full, with ${count(limit, "message")}. I'm not taking this one or more until it has room. /stop empties it.`,
    tooManyFiles: (sent: number, limit: number): string =>
      `That is ${count(sent, "file")}, and I take ${limit} at a time. Send them in smaller groups.`,
  },
  queued: (ahead: number): string =>
    ahead === 0
      ? "Queued: I'm busy, and will start on this as soon as I can."
      : `Queued behind ${count(ahead, "earlier message")}. /stop cancels.`,
  run: {
    working: (progress?: string): string => `⏳ ${literal(clip(progress ?? "Working…", 300))}`,
    done: "Done.",
    failed({ agent, error, detail }: { agent: string; error: string; detail: string }): string {
      const lead = FAILURES.get(error);
      const text = literalLines(clip(detail, 3000));
      if (lead) return `${bold(agent)} ${lead} (${code(error)}). ${text}`;
      return text.trim() === "" ? `${bold(agent)} failed (${code(clip(error, 100))}).` : text;
    },
    diagnostics: (stderr: string): string =>
      `The end of its log, which only owners see:\n${fenced(stderr.trim().slice(-1000))}`,
    howToAnswer: "_Reply to this message to answer._",
    secretInGroup: (question: string): string =>
      `${question}\n\n**Don't send it here:** I take secrets only in a direct chat. Send me the request there.`,
    lateSecret:
      "My question had lapsed, so I discarded that message in case it held the secret. /retry asks again; anything else, please send once more.",
    noTaker(files: readonly { name: string; mediaType: string }[], agents: readonly Described[]): string {
      const refused = files.map(({ name, mediaType }) => {
        const kind =
          KINDS.find(([type]) => type.test(mediaType))?.[1] ?? "not a PDF or another kind of file that I take";
        return `I can't work on ${bold(name)}: it is ${kind}.\n\n`;
      });
      const offers = agents.map(({ name, chatCommand, description }) =>
        entry(`/${literal(chatCommand ?? `agent use ${name}`)}`, description),
      );
      return `${refused.join("")}Here is what I can do:\n\n${[...offers, "/help – Lists every command"].join("\n")}`;
    },
    agentGone: (name: string): string => `The agent ${bold(name)} isn't available. See /agent list, or send /new.`,
    setAside: (taskId: number): string =>
      `I set this message aside (task ${taskId}), because the bridge stopped each time that it worked on it. /retry tries again.`,
    internalError: (taskId: number): string =>
      `Something went wrong on my side (task ${taskId}). /retry tries again; the bot's log has the cause.`,
  },
  sending: {
    noFiles: "This chat takes no files.",
    tooBig: (bytes: number, maxBytes: number): string => `It is ${size(bytes)}, and this chat takes ${size(maxBytes)}.`,
    gone: "It is no longer on disk.",
    fileFailed: (name: string, reason: string): string =>
      `I couldn't send ${bold(name)}. ${literal(reason)} It stays in this thread: see /files.`,
    textFailed: (reason: string): string => `I couldn't send my answer. ${literal(reason)}`,
    wholeAnswerName: "answer.md",
  },
};
