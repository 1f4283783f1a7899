// The state's files, as rows of a backup.
import { existsSync } from "node:fs";
import { appendFile, mkdir, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Generated, Kysely } from "kysely";
import { ToolError } from "../../contract/tool.ts";
import { chunksOf, walk, withFile } from "../../harness/workspace/beneath.ts";
import { flush } from "../../store/folders.ts";

/** The folders of the state that last. The rest are caches and scratch. */
export const LASTING_FOLDERS = ["threads", "data"] as const;

/** A file is one or more rows, in order. */
export type Archive = Kysely<{
  backup_files: { id: Generated<number>; path: string; mode: number; modified_at: number; chunk: Uint8Array };
}>;

/** Sandboxes may be changing these folders, so it follows no link, and takes regular files only. Returns their paths. */
export async function packFolders(archive: Archive, stateDir: string): Promise<Set<string>> {
  await archive.schema
    .createTable("backup_files")
    .addColumn("id", "integer", (column) => column.primaryKey())
    .addColumn("path", "text")
    .addColumn("mode", "integer")
    .addColumn("modified_at", "bigint")
    .addColumn("chunk", "blob")
    .execute();
  const packed = new Set<string>();
  for (const folder of LASTING_FOLDERS.filter((name) => existsSync(join(stateDir, name)))) {
    const root = join(stateDir, folder);
    for await (const { parts, stats } of walk({ root, parts: [], shown: folder })) {
      if (!stats.isFile()) continue;
      const row = { path: join(folder, ...parts), mode: stats.mode & 0o777, modified_at: Math.floor(stats.mtimeMs) };
      const add = (chunk: Uint8Array): Promise<unknown> =>
        archive
          .insertInto("backup_files")
          .values({ ...row, chunk })
          .execute();
      try {
        await withFile({ root, parts, shown: row.path }, async (file) => {
          if (file.stats.size === 0) await add(new Uint8Array());
          for await (const chunk of chunksOf(file)) await add(chunk);
        });
        packed.add(row.path);
      } catch (error) {
        if (!(error instanceof ToolError) || existsSync(join(stateDir, row.path))) throw error;
      }
    }
  }
  return packed;
}

export async function unpackFolders(archive: Archive, into: string): Promise<void> {
  const written = new Map<string, Date>();
  for await (const { path, mode, modified_at, chunk } of archive
    .selectFrom("backup_files")
    .selectAll()
    .orderBy("id")
    .stream()) {
    const [folder, ...parts] = path.split("/");
    if (!LASTING_FOLDERS.some((name) => name === folder) || parts.includes("..")) {
      throw new Error(`The backup is damaged: it holds a file outside the state, ${JSON.stringify(path)}.`);
    }
    const target = join(into, path);
    if (!written.has(target)) await mkdir(dirname(target), { recursive: true });
    await appendFile(target, chunk ?? "", { mode: (mode & 0o777) | 0o600 });
    written.set(target, new Date(modified_at));
  }
  for (const [target, modified] of written) {
    await utimes(target, modified, modified);
    await flush(target);
  }
}
