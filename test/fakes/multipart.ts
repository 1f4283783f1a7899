export interface Part {
  readonly name: string;
  readonly fileName?: string;
  readonly bytes: Buffer;
}

/** Reads multipart/form-data. Node 20's own reader cannot take the unquoted file names that grammy writes. */
export function parseMultipart(contentType: string, body: Buffer): Part[] {
  const delimiter = `--${parameter(contentType, "boundary")}`;
  const parts: Part[] = [];
  let start = body.indexOf(delimiter) + delimiter.length;
  for (let end = body.indexOf(`\r\n${delimiter}`, start); end !== -1; end = body.indexOf(`\r\n${delimiter}`, start)) {
    const headersEnd = body.indexOf("\r\n\r\n", start);
    const headers = body.toString("utf8", start, headersEnd);
    parts.push({
      name: parameter(headers, "name") ?? "",
      fileName: parameter(headers, "filename"),
      bytes: body.subarray(headersEnd + 4, end),
    });
    start = end + 2 + delimiter.length;
  }
  return parts;
}

function parameter(header: string, name: string): string | undefined {
  const match = new RegExp(`;\\s*${name}=(?:"([^"]*)"|([^;\\r\\n]*))`, "i").exec(header);
  return match?.[1] ?? match?.[2];
}
