import { z } from "zod";
import { defineTool } from "../../tools/define.ts";
import { appendToFile, replaceFile, withFile } from "../beneath.ts";
import type { Folders } from "../folders.ts";

export const writeFile = defineTool<Folders>()({
  name: "write_file",
  description: "Write a text file, making its folders. It replaces the file unless append is true.",
  input: z.object({ path: z.string(), content: z.string(), append: z.boolean().nullish() }),
  run: ({ path, content, append }, folders) =>
    folders.inTurn(async () => {
      const place = await folders.writable(path);
      const bytes = Buffer.byteLength(content);
      const freedBytes = append ? 0 : await withFile(place, async ({ stats }) => stats.size).catch(() => 0);
      await folders.needRoom(bytes - freedBytes);
      await (append ? appendToFile : replaceFile)(place, content);
      return `${append ? "Added" : "Wrote"} ${bytes} bytes to ${place.shown}.`;
    }),
});
