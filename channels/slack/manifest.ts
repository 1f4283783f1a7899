import type { MenuCommand } from "../../src/contract/channel.ts";
import { shortLine } from "../shared/text.ts";

/** It takes any other command as its first word. */
export const UMBRELLA = "deer";

export const HELP_NOTE =
  "Slack keeps most slash commands to itself, so type `!status`, `/deer status`, or `/status` after a space or " +
  "a mention of me. `/new`, `/model` and `/deer` work outside threads.";

export const SCOPES: readonly string[] = [
  "app_mentions:read",
  "channels:history",
  "channels:read",
  "chat:write",
  "commands",
  "files:read",
  "files:write",
  "groups:history",
  "groups:read",
  "im:history",
  "im:read",
  "im:write",
  "mpim:history",
  "mpim:read",
  "reactions:write",
  "users:read",
];

const EVENTS = ["app_mention", "message.channels", "message.groups", "message.im", "message.mpim"];

/** Slash commands are shared by a whole workspace, so the app claims few. The menu's own words describe them. */
const NATIVE: readonly MenuCommand[] = [
  { name: "new", description: "Starts a fresh thread" },
  { name: "model", description: "Shows or sets this thread's model" },
];
const MAX_DESCRIPTION_LENGTH = 100;
const MAX_HINT_LENGTH = 1000;

/** What to paste into Slack's "Create an app from a manifest". */
export function slackManifest(menu: readonly MenuCommand[]): object {
  const umbrella = {
    name: UMBRELLA,
    description: "Runs any of the bot's commands",
    usage: menu.map(({ name }) => name).join(" | "),
  };
  const commands = [...NATIVE.map((native) => menu.find(({ name }) => name === native.name) ?? native), umbrella];
  return {
    display_information: { name: "deerbridge", description: "Hands messages and files to sandboxed agents" },
    features: {
      app_home: { home_tab_enabled: false, messages_tab_enabled: true, messages_tab_read_only_enabled: false },
      bot_user: { display_name: "deerbridge", always_online: true },
      slash_commands: commands.map(({ name, description, usage }) => ({
        command: `/${name}`,
        description: shortLine(description, MAX_DESCRIPTION_LENGTH),
        ...(usage && { usage_hint: shortLine(usage, MAX_HINT_LENGTH) }),
        should_escape: false,
      })),
    },
    oauth_config: { scopes: { bot: SCOPES } },
    settings: {
      event_subscriptions: { bot_events: EVENTS },
      interactivity: { is_enabled: true },
      socket_mode_enabled: true,
      token_rotation_enabled: false,
    },
  };
}
