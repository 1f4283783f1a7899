import { type APIApplication, Routes } from "discord.js";
import type { Checkup } from "../../src/contract/platform.ts";
import { CHECK_DEADLINE_MS } from "../shared/checks.ts";
import { Api } from "./api/api.ts";
import { CONTENT_FLAGS, CONTENT_PROBLEM, CONTENT_REMEDY, invitation } from "./connect.ts";
import type { DiscordSettings } from "./platform.ts";
import { TIMING } from "./timing.ts";

/** It opens no gateway, since Discord rations sessions. */
export async function checkBot(settings: DiscordSettings, signal: AbortSignal): Promise<Checkup> {
  const api = new Api(settings, { ...TIMING, callDeadlineMs: CHECK_DEADLINE_MS });
  const { id, flags } = await api.call<APIApplication>("GET", Routes.currentApplication(), {}, signal);
  return {
    findings: [
      { status: "ok", text: "The bot token works.", detail: invitation(id) },
      flags & CONTENT_FLAGS
        ? { status: "ok", text: "The Message Content intent is on." }
        : { status: "warning", text: CONTENT_PROBLEM, remedy: CONTENT_REMEDY },
    ],
  };
}
