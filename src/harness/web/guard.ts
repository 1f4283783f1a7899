// Judges the address as the socket is opened, so that no redirect or second DNS answer can get around the check.
import { lookup } from "node:dns/promises";
import { isIP, type LookupFunction } from "node:net";
import { Agent, buildConnector } from "undici";
import { ToolError } from "../../contract/tool.ts";
import { isPublicAddress, listOwnAddresses } from "../../sandbox/network/addresses.ts";

/** Its requests fail with a ToolError as their cause when a host has any address that is not allowed. */
export function createGuardedAgent(isAllowed: (address: string) => boolean = isPublic): Agent {
  const guardedLookup: LookupFunction = (hostname, options, done) => {
    const resolving = lookup(hostname, { ...options, all: true }).then((addresses) => {
      if (!addresses.every(({ address }) => isAllowed(address))) throw refuse(hostname);
      return addresses;
    });
    resolving.then(
      (addresses) => done(null, addresses),
      (error) => done(error, []),
    );
  };
  // `autoSelectFamily` makes Node ask for the list of addresses, which is the form given above.
  const connect = buildConnector({ lookup: guardedLookup, autoSelectFamily: true });
  return new Agent({
    connect(options, done): void {
      // Node looks up no literal address.
      const host = options.hostname.replace(/^\[|\]$/g, "");
      if (isIP(host) !== 0 && !isAllowed(host)) done(refuse(host), null);
      else connect(options, done);
    },
  });
}

function isPublic(address: string): boolean {
  return isPublicAddress(address, listOwnAddresses());
}

function refuse(host: string): ToolError {
  return new ToolError(`${host} is a private or local address. Only public sites can be fetched.`);
}
