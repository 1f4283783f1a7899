import { testBridge } from "../../support/bridge.ts";
import { leadSetting } from "../../support/lead.ts";

export const TOKEN = "a-token-for-the-console-tests";

/** The whole bridge on a fake Telegram and a fake model, listening on loopback. */
export async function consoleBridge(settings = {}) {
  const setting = await leadSetting({ http: { host: "127.0.0.1", port: 0, token: TOKEN }, ...settings });
  const bridge = await testBridge(setting.settings);
  const url = String(bridge.url);
  const call = (path: string, method = "GET") =>
    fetch(`${url}/console/api/${path}`, { method, headers: { authorization: `Bearer ${TOKEN}` } });
  return { ...setting, bridge, url, call, read: async (path: string) => (await call(path)).json() };
}
