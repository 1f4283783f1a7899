// Decides what a job may dial. Nothing here opens a connection.
import type { LookupAddress } from "node:dns";
import { isIP } from "node:net";
import { isPublicAddress, listOwnAddresses } from "./addresses.ts";

export interface Target {
  /** As `hostnameOf` spells it. */
  readonly host: string;
  readonly port: number;
}

export type Resolve = (name: string) => Promise<LookupAddress[]>;

export type Decision = { readonly addresses: LookupAddress[] } | { readonly refusal: string };

const WEB_PORTS = [80, 443];

/**
 * The caller dials the addresses that it is given, and never the name. A name that is not listed is not looked up,
 * since a query can carry data out too. Rejects if the look-up fails.
 */
export async function decide(list: readonly string[], { host, port }: Target, resolve: Resolve): Promise<Decision> {
  const exact = `${host}:${port}`;
  const spellings = WEB_PORTS.includes(port) ? [host, exact] : [exact];
  const covers = (entry: string): boolean =>
    spellings.some((spelling) => (entry.startsWith("*.") ? spelling.endsWith(entry.slice(1)) : spelling === entry));
  if (!list.some(covers)) return { refusal: `${exact} is not on the sandbox's network list.` };

  const address = host.replace(/^\[|\]$/g, "");
  const found = isIP(address) ? [{ address, family: isIP(address) }] : await resolve(host);
  if (list.includes(exact) && !host.startsWith("*.")) return { addresses: found };
  const own = listOwnAddresses();
  const addresses = found.filter((entry) => isPublicAddress(entry.address, own));
  if (addresses.length > 0) return { addresses };
  return { refusal: `${host} has a private address, so the sandbox's network list must name it as ${exact}.` };
}
