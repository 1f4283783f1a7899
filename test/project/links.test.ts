import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect, it } from "vitest";

const root = join(import.meta.dirname, "../..");
const markdownIn = (folder: string, recursive = false) =>
  readdirSync(join(root, folder), { recursive, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(folder, name));
const docs = markdownIn("docs", true);
const pages = [...markdownIn("."), ...docs, ...markdownIn("skills", true), "state/README.md"];

const flatten = (node: Nodes): Nodes[] => [node, ...("children" in node ? node.children.flatMap(flatten) : [])];
const trees = new Map(pages.map((page) => [page, flatten(fromMarkdown(readFileSync(join(root, page))))]));
const nodesOf = (page: string) => trees.get(page) ?? [];

/** The page's relative links, with paths from the root. */
function linksOf(page: string) {
  return nodesOf(page).flatMap((node) => {
    if (!("url" in node) || URL.canParse(node.url)) return [];
    const [path, anchor] = decodeURI(node.url).split("#");
    return { url: node.url, target: path ? join(dirname(page), path) : page, anchor };
  });
}

/** The anchors that GitHub gives to the page's headings. */
function anchorsOf(page: string) {
  return nodesOf(page)
    .filter(({ type }) => type === "heading")
    .map((heading) => flatten(heading).map((node) => ("value" in node ? node.value : "")))
    .map((parts) => parts.join("").toLowerCase())
    .map((title) => title.replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-"));
}

it.each(pages)("%s links only to files and headings that exist", (page) => {
  const broken = linksOf(page).filter(
    ({ target, anchor }) => !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(broken.map(({ url }) => url)).toEqual([]);
});

it("lists every docs page in the README's table", () => {
  const [, table = ""] = readFileSync(join(root, "README.md"), "utf8").split("## Documentation");
  expect(docs.filter((page) => !table.includes(`](${page})`))).toEqual([]);
});
