import type { IncomingMessage } from "node:http";
import { ChannelError } from "../../../src/contract/channel.ts";
import type { Attachment } from "../../../src/contract/incoming.ts";
import { errorCode } from "../../shared/network.ts";
import type { Client } from "../api/client.ts";
import { scopeFix } from "../api/failures.ts";
import { request } from "../api/http.ts";

const MAX_REDIRECTS = 3;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const SIGN_IN = `Slack sent its sign-in page instead. ${scopeFix("files:read")}`;

/** An attachment's `ref` is its address, which is of no use without the token, or its id if the event gave none. */
export async function* download(client: Client, file: Attachment, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  try {
    const address = URL.canParse(file.ref) ? file.ref : await locate(client, file.ref, signal);
    const response = await follow(client, address, signal);
    // The sign-in page comes with status 200. From a real HTML file, only its size tells it apart.
    const isPage = response.headers["content-type"]?.startsWith("text/html");
    if (isPage && file.mediaType !== "text/html" && !/\.html?$/i.test(file.name)) {
      response.destroy();
      throw failed(SIGN_IN, "rejected");
    }
    let bytes = 0;
    for await (const chunk of response) {
      bytes += chunk.length;
      yield chunk;
    }
    if (isPage && bytes !== file.bytes) throw failed(SIGN_IN, "rejected");
  } catch (error) {
    if (error instanceof ChannelError) throw error;
    throw failed(`The connection failed (${errorCode(error) ?? "no answer"}).`, "retry");
  }
}

async function locate(client: Client, id: string, signal: AbortSignal): Promise<string> {
  const { file } = await client.call("files.info", { file: id }, signal);
  const address = file.url_private_download ?? file.url_private;
  if (!address) throw failed("Slack no longer has this file. Send it again.", "rejected");
  return address;
}

/** Every hop is checked, since each is given the token. */
async function follow(client: Client, first: string, signal: AbortSignal): Promise<IncomingMessage> {
  let address = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const url = client.ownUrl(address);
    if (!url) throw failed("The file is not on one of Slack's own hosts. Upload it to Slack itself.", "rejected");
    const response = await request(url, { headers: { authorization: `Bearer ${client.settings.bot_token}` }, signal });
    const status = response.statusCode ?? 0;
    if (status === 200) return response;
    response.destroy();
    const { location } = response.headers;
    if (status === 401 || status === 403) throw failed(`Slack denied it. ${scopeFix("files:read")}`, "rejected");
    if (!REDIRECTS.has(status) || !location) {
      throw failed(
        `Slack answered ${status}.`,
        status === 408 || status === 429 || status >= 500 ? "retry" : "rejected",
      );
    }
    address = new URL(location, url).href;
  }
  throw failed("Its address redirects too often.", "rejected");
}

function failed(reason: string, kind: "retry" | "rejected"): ChannelError {
  return new ChannelError(reason, { kind });
}
