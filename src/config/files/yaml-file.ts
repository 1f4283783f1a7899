import { type Document, type ErrorCode, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import type { ZodType } from "zod";
import { ConfigError } from "../error.ts";
import { formatPath, type KeyPath, type Mistake, validate } from "../explain.ts";
import { decodeText, insideSmartQuotes } from "./decode.ts";

const MAX_BYTES = 1024 * 1024;
const MAX_MISTAKES_SHOWN = 10;

// The parser's own messages can quote the source, and so a token.
const SYNTAX_PROBLEMS: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: "This line is indented with a tab. Use spaces.",
  DUPLICATE_KEY: "This key appears twice. Keep one.",
  BAD_DQ_ESCAPE: "A backslash in double quotes starts an escape. Use single quotes.",
  BAD_SCALAR_START: "A value that starts with this character needs quotes.",
  BAD_ALIAS: 'A value that starts with * or & needs quotes, as in "*".',
  TAG_RESOLVE_FAILED: "A value that starts with ! needs quotes.",
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation here and on the next line, and quote a value that contains ": ".',
  MULTILINE_IMPLICIT_KEY: "Expected `key: value`, with a plain colon and a space after it.",
  MULTIPLE_DOCS: "A second document starts here. Remove the --- line.",
};
const OTHER_SYNTAX_PROBLEM = "This is not valid YAML. Check the indentation, and that quotes and brackets are closed.";

/** Reads and checks a YAML file. Throws a ConfigError that names the file, line and key of each mistake. */
export function parseYaml<T>(source: Uint8Array, file: string, schema: ZodType<T>): T {
  const yaml = new YamlFile(source, file);
  return yaml.check(yaml.data, schema);
}

/** A parsed file that knows the line of each key, for a caller that changes the data before checking it. */
export class YamlFile {
  readonly data: unknown;
  readonly #file: string;
  readonly #lines = new LineCounter();
  readonly #document: Document;

  constructor(source: Uint8Array, file: string) {
    if (source.length > MAX_BYTES) throw new ConfigError(`${file}: The file is larger than 1 MB. Is it the right one?`);
    this.#file = file;
    const options = { lineCounter: this.#lines, intAsBigInt: true, merge: true, prettyErrors: false } as const;
    // A fence copied along with an example becomes a blank line, so that line numbers hold.
    const text = decodeText(source, file).replace(/^(\s*)```\w* *(\n[\s\S]*\n)```\s*$/, "$1$2");
    this.#document = parseDocument(text, { ...options, logLevel: "error" });
    const { errors, warnings } = this.#document;
    const error = errors[0] ?? warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
    if (error) throw this.#errorAt(error.pos[0], SYNTAX_PROBLEMS[error.code] ?? OTHER_SYNTAX_PROBLEM);
    this.#readScalarsAsMeant();
    try {
      this.data = this.#document.toJS() ?? {};
    } catch (cause) {
      throw new ConfigError(`${file}: Its aliases (*name) cannot be expanded. Write the values out.`, { cause });
    }
  }

  check<T>(data: unknown, schema: ZodType<T>): T {
    const result = validate(data, schema);
    if ("mistakes" in result) throw this.error(result.mistakes);
    return result.value;
  }

  error(mistakes: readonly Mistake[]): ConfigError {
    const lines = mistakes.slice(0, MAX_MISTAKES_SHOWN).map(({ path, problem }) => {
      const offset = this.#offsetOf(path);
      const place = offset === undefined ? this.#file : `${this.#file}:${this.#lines.linePos(offset).line}`;
      return [place, formatPath(path), problem].filter(Boolean).join(": ");
    });
    if (mistakes.length > lines.length) lines.push(`…and ${mistakes.length - lines.length} more.`);
    return new ConfigError(lines.join("\n"));
  }

  #readScalarsAsMeant(): void {
    visit(this.#document, {
      Alias: (_, alias, parents) => {
        const target = alias.resolve(this.#document);
        if (target && !parents.includes(target)) return;
        throw this.#errorAt(alias.range?.[0], "A value that starts with * needs quotes, or an earlier &anchor.");
      },
      Scalar: (_, scalar) => {
        const { value, source = "" } = scalar;
        if (typeof value === "bigint") {
          // As a number, a long id would be rounded, and 007 would lose its zeros.
          scalar.value = Number.isSafeInteger(Number(value)) && !/^0\d/.test(source) ? Number(value) : source;
        } else if (typeof value === "string" && scalar.type === "PLAIN") {
          if (/^[“„][^“”]*$|^‘[^’]*$/.test(value)) {
            throw this.#errorAt(scalar.range?.[0], 'This value starts with a curly quote. Use straight quotes (").');
          }
          scalar.value = insideSmartQuotes(value) ?? value;
        }
      },
    });
  }

  /** Where the key is written or, if it is absent, the closest key above it. */
  #offsetOf(path: KeyPath): number | undefined {
    let node: unknown = this.#document.contents;
    let offset: number | undefined;
    for (const step of path) {
      const pair = isMap(node) && node.items.find(({ key }) => isScalar(key) && String(key.value) === step);
      const written: unknown = pair ? pair.key : isSeq(node) && node.items[Number(step)];
      if (!isNode(written)) break;
      offset = written.range?.[0];
      node = pair ? pair.value : written;
    }
    return offset;
  }

  #errorAt(offset: number | undefined, problem: string): ConfigError {
    return new ConfigError(`${this.#file}:${this.#lines.linePos(offset ?? 0).line}: ${problem}`);
  }
}
