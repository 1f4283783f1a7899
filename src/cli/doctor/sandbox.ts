import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Finding } from "../../contract/platform.ts";
import { type Level, SandboxError } from "../../sandbox/job.ts";
import { findSystemProgram } from "../../sandbox/paths.ts";
import { readOrEmpty } from "../../sandbox/process/tree.ts";
import { createSandbox, type SandboxOptions } from "../../sandbox/sandbox.ts";
import { QUIET, reasonOf } from "./check.ts";

type Isolation = SandboxOptions["isolation"];

/** What decides how a system gets the best level. */
export interface System {
  readonly platform: NodeJS.Platform;
  /** `ID` and `ID_LIKE` of /etc/os-release. */
  readonly family: string;
  readonly isContainer: boolean;
  readonly hasBubblewrap: boolean;
  readonly hasAppArmorRule: boolean;
}

interface Probed {
  readonly level?: Level;
  /** Why no level, or no better one, holds. */
  readonly fault?: string | undefined;
}

const INSTALLERS: readonly (readonly [family: RegExp, command: string])[] = [
  [/fedora|rhel/, "dnf install bubblewrap"],
  [/alpine/, "apk add bubblewrap util-linux"],
  [/arch/, "pacman -S bubblewrap"],
  [/suse/, "zypper install bubblewrap"],
];

const WEAKNESSES: Record<Exclude<Level, "bubblewrap">, string> = {
  landlock: "Agents are isolated, but their processes can outlive a killed bridge until its next start.",
  node: "Only the built-in agents run, with no network isolation and no OCR.",
  none: "Agents have all of the bridge's rights.",
};

/** Runs the bridge's own probe, in a folder that no running bridge uses. Never rejects. */
export async function probeSandbox(
  isolation: Isolation,
  hidden: readonly string[],
): Promise<{ level: Level | undefined; finding: Finding }> {
  const { level, fault } = await tryIsolation(isolation, hidden);
  const isFallback = isolation === "auto" && level !== undefined && level !== "bubblewrap";
  const detail = isFallback ? (await tryIsolation("bubblewrap", hidden)).fault : fault;
  return { level, finding: judgeLevel(isolation, { level, fault: detail }, thisSystem()) };
}

export function judgeLevel(isolation: Isolation, { level, fault: detail }: Probed, system: System): Finding {
  if (level === undefined) {
    const other = isolation === "auto" ? "" : " `isolation: auto` takes the best level that works.";
    const text = `No sandbox works with \`isolation: ${isolation}\`.`;
    return { status: "failure", text, detail, remedy: `${remedyFor(system)}${other}` };
  }
  const isBest = level === "bubblewrap" || (level === "landlock" && (system.isContainer || isolation === level));
  if (isBest) return { status: "ok", text: `The level is ${level}.` };
  const remedy = isolation === "auto" ? remedyFor(system) : "Remove `sandbox.isolation` from the config.";
  return { status: "warning", text: `The level is ${level}. ${WEAKNESSES[level]}`, detail, remedy };
}

function remedyFor({ platform, family, isContainer, hasBubblewrap, hasAppArmorRule }: System): string {
  if (platform === "win32") return "Run the bridge inside WSL2.";
  if (platform !== "linux") return "The full sandbox needs Linux. Run the bridge in a Linux VM.";
  if (isContainer) {
    return (
      "A default container refuses bubblewrap's namespaces, and allows landlock. " +
      "Use an x64 image with npm's optional packages, on a host whose kernel has Landlock."
    );
  }
  const command = INSTALLERS.find(([pattern]) => pattern.test(family))?.[1] ?? "apt install bubblewrap";
  const steps = [
    !hasBubblewrap && `Run \`sudo ${command}\`.`,
    hasAppArmorRule &&
      "AppArmor restricts user namespaces here. Allow them for bubblewrap alone: `sudo apt install apparmor-profiles`, " +
        "`sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/`, " +
        "`sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict`.",
  ];
  return (
    steps.filter(Boolean).join(" ") ||
    "Let this user make namespaces: check the sysctl user.max_user_namespaces, and a service's RestrictNamespaces."
  );
}

function thisSystem(): System {
  return {
    platform: process.platform,
    family:
      readOrEmpty("/etc/os-release")
        .match(/^ID(_LIKE)?=.*/gm)
        ?.join(" ") ?? "",
    isContainer: ["/.dockerenv", "/run/.containerenv", "/var/run/secrets/kubernetes.io"].some(existsSync),
    hasBubblewrap: findSystemProgram("bwrap") !== undefined,
    hasAppArmorRule: readOrEmpty("/proc/sys/kernel/apparmor_restrict_unprivileged_userns").trim() === "1",
  };
}

async function tryIsolation(isolation: Isolation, hidden: readonly string[]): Promise<Probed> {
  try {
    const scratchDir = await mkdtemp(join(tmpdir(), "deerbridge-doctor-"));
    const sandbox = createSandbox({ isolation, scratchDir, hidden, isBrief: true, log: QUIET });
    try {
      return { level: await sandbox.level() };
    } finally {
      await sandbox.close();
      await rm(scratchDir, { recursive: true, force: true });
    }
  } catch (error) {
    return { fault: reasonOf(error instanceof SandboxError ? error.cause : error) };
  }
}
