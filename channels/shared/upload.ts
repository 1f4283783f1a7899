import { ChannelError } from "../../src/contract/channel.ts";
import { errorCode } from "./failures.ts";

/** The slowest upload that is waited for: 50 kB a second. */
export const SLOWEST_BYTES_PER_MS = 50;

/** For `catch`, on opening a file to send. A process that is out of file handles will have some again. */
export function unreadable(cause: unknown): never {
  const code = errorCode(cause);
  const kind = code === "EMFILE" || code === "ENFILE" ? "retry" : "rejected";
  throw new ChannelError(`The file to send could not be read (${code}).`, { kind }, { cause });
}
