import { slackManifest } from "../../channels/slack/manifest.ts";
import { openRegistry } from "../bridge.ts";
import { commandTable } from "../commands/table.ts";
import { type GlobalOptions, openContext, print } from "./context.ts";

export async function printSlackManifest(options: GlobalOptions): Promise<number> {
  const { config, log } = await openContext(options);
  const menu = commandTable({ config, registry: openRegistry(config, log) });
  print(JSON.stringify(slackManifest(menu), undefined, 2));
  return 0;
}
