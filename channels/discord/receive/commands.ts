import { createHash } from "node:crypto";
import {
  type APIApplicationCommandOption,
  ApplicationCommandOptionType,
  InteractionContextType,
  type RESTPostAPIChatInputApplicationCommandsJSONBody as NativeCommand,
  Routes,
} from "discord.js";
import type { Logger } from "pino";
import type { Inbox, MenuCommand } from "../../../src/contract/channel.ts";
import { backoffMs, pause } from "../../shared/backoff.ts";
import { shortLine } from "../../shared/text.ts";
import type { Api } from "../api/api.ts";
import { Refusal } from "../api/failures.ts";

const MAX_COMMANDS = 100;
const MAX_DESCRIPTION_LENGTH = 100;
const NOTE = "commands";

/** The commands that Discord can show, by the name that it knows them by. The rest work when typed. */
export function nativeCommands(menu: readonly MenuCommand[]): Map<string, MenuCommand> {
  const commands = new Map<string, MenuCommand>();
  for (const command of menu) {
    const name = command.name.toLowerCase().replace(/[^-_\p{L}\p{N}]/gu, "-");
    if (commands.size < MAX_COMMANDS && name.length <= 32 && !commands.has(name)) commands.set(name, command);
  }
  return commands;
}

/** Discord allows few registrations a day, so they are sent only when they changed. Never rejects. */
export async function registerCommands(
  { api, inbox, log, firstBackoffMs }: { api: Api; inbox: Inbox; log: Logger; firstBackoffMs: number },
  applicationId: string,
  signal: AbortSignal,
): Promise<void> {
  const body = [...nativeCommands(inbox.menu())].map(([name, command]) => describe(name, command));
  const digest = createHash("sha256")
    .update(JSON.stringify([applicationId, body]))
    .digest("hex");
  for (let failures = 1; !signal.aborted; failures++) {
    try {
      if ((await inbox.notes.get(NOTE)) === digest) return;
      await api.call("PUT", Routes.applicationCommands(applicationId), { body }, signal);
      return await inbox.notes.set(NOTE, digest);
    } catch (error) {
      if (signal.aborted) return;
      log.warn({ err: error }, "Could not register Discord's slash commands. They work when typed after a mention.");
      if (Refusal.is(error)) return;
      await pause(backoffMs(failures, firstBackoffMs * 10, error), signal);
    }
  }
}

function describe(name: string, { description, usage, takesFiles, completes }: MenuCommand): NativeCommand {
  const options: APIApplicationCommandOption[] = [];
  if (usage || takesFiles || completes) {
    const hint = shortLine(usage ?? "", MAX_DESCRIPTION_LENGTH) || "What to do";
    const text = { type: ApplicationCommandOptionType.String, name: "text", description: hint } as const;
    options.push(completes ? { ...text, autocomplete: true } : text);
  }
  if (takesFiles) {
    options.push({ type: ApplicationCommandOptionType.Attachment, name: "file", description: "The file to work on" });
  }
  return {
    name,
    description: shortLine(description, MAX_DESCRIPTION_LENGTH) || name,
    options,
    contexts: [InteractionContextType.Guild, InteractionContextType.BotDM],
  };
}
