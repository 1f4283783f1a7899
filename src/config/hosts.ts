import { z } from "zod";
import { listOf, SEPARATOR } from "./values.ts";

const ENTRY = /^(\*\.)?([^\s/\\:*@?#[\]]+|\[[\da-f:.]+\])(?::(\d{1,5}))?$/i;
const EXPECTED = 'Expected a host such as api.example.com, "*.example.com" or 10.0.0.5:8080, with no scheme or path.';

const host = z.string(EXPECTED).transform((text, context) => {
  const [, wildcard = "", name = "", port] = ENTRY.exec(text.trim()) ?? [];
  const hostname = hostnameOf(name);
  const isPort = port === undefined || (Number(port) >= 1 && Number(port) <= 65535);
  if (hostname && isPort) return `${wildcard}${hostname}${port === undefined ? "" : `:${Number(port)}`}`;
  context.addIssue({ code: "custom", message: EXPECTED });
  return z.NEVER;
});

/** A `network` list, with each entry spelled as `hostnameOf` spells it. */
export const hostList = listOf(host, SEPARATOR);

/** One spelling for each host: lower case, Punycode, no final dot, and an IPv6 address in brackets. */
export function hostnameOf(name: string): string | undefined {
  return URL.canParse(`http://${name}`) ? new URL(`http://${name}`).hostname.replace(/\.$/, "") : undefined;
}
