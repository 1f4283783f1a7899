import type { AgentFile } from "../../src/contract/agent.ts";
import { Failure } from "../shared/protocol.ts";

export interface Converted {
  readonly markdown: string;
  /** What the file is, such as "a PDF of 3 pages". */
  readonly kind: string;
  /** Sentences on what may be missing or wrong. They head the document and follow the summary. */
  readonly notes?: readonly string[];
}

export function damagedFile({ name }: AgentFile): Failure {
  return new Failure("damaged_file", `${name} is damaged or incomplete. Save or download it again, and resend it.`);
}

export function lockedFile({ name }: AgentFile): Failure {
  return new Failure("locked_file", `${name} is locked with a password. Save a copy without one, and send that.`);
}

export function unsupportedFile({ name }: AgentFile, what: string, fix: string): Failure {
  return new Failure("unsupported_format", `${name} is ${what}, which I cannot read as a document. ${fix}`);
}
