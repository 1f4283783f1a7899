import { isUtf8 } from "node:buffer";
import { buffer } from "node:stream/consumers";
import { z } from "zod";
import { ToolError } from "../../../contract/tool.ts";
import { MB } from "../../../sandbox/limits.ts";
import { defineTool } from "../../tools/define.ts";
import { chunksOf, replaceFile, withFile } from "../beneath.ts";
import type { Folders } from "../folders.ts";

const MAX_MB = 8;

export const strReplace = defineTool<Folders>()({
  name: "str_replace",
  description: "Replace exact text in a file. old_str must occur once, unless replace_all is true.",
  input: z.object({
    path: z.string(),
    old_str: z.string().min(1),
    new_str: z.string(),
    replace_all: z.boolean().nullish(),
  }),
  run: ({ path, old_str, new_str, replace_all }, folders) =>
    folders.inTurn(async () => {
      const place = await folders.writable(path);
      const tooBig = new ToolError(`str_replace edits files of at most ${MAX_MB} MB. Use bash.`);
      const bytes = await withFile(place, (file) =>
        file.stats.size > MAX_MB * MB ? Promise.reject(tooBig) : buffer(chunksOf(file)),
      );
      if (!isUtf8(bytes) || bytes.includes(0)) {
        throw new ToolError(`${place.shown} is not UTF-8 text. Convert it with iconv, or write it anew.`);
      }
      const text = bytes.toString();
      // read_file shows every line end as \n.
      const usesCrLf = text.includes("\r\n") && !(/(?<!\r)\n/.test(text) && text.includes(old_str));
      const asSaved = (given: string): string => (usesCrLf ? given.replace(/\r?\n/g, "\r\n") : given);
      const [before, after] = [asSaved(old_str), asSaved(new_str)];
      const pieces = text.split(before);
      const count = pieces.length - 1;
      if (count === 0)
        throw new ToolError(`old_str is not in ${place.shown}. Read the file, and copy the text exactly.`);
      if (count > 1 && !replace_all) {
        throw new ToolError(`old_str occurs ${count} times. Add the text around it, or set replace_all.`);
      }
      const growth = count * (Buffer.byteLength(after) - Buffer.byteLength(before));
      if (bytes.length + growth > MAX_MB * MB) throw tooBig;
      await folders.needRoom(growth);
      await replaceFile(place, pieces.join(after));
      return `Replaced ${count} in ${place.shown}.`;
    }),
});
