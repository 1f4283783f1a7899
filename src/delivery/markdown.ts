import type { Definition, Nodes, Paragraph, Parent, Root, RootContent } from "mdast";
import { fromMarkdown, type Options } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { cjkFriendlyExtension } from "micromark-extension-cjk-friendly";
import { gfm } from "micromark-extension-gfm";

type Syntax = NonNullable<Options["extensions"]>[number];
type Construct = Extract<NonNullable<Syntax["text"]>[string], { tokenize: unknown }>;

/** More than a chat shows of one answer. What follows stays plain text. */
const MAX_PARSED_CHARS = 80_000;
const MAX_DEPTH = 40;
const MAX_WORK = 3_000_000;

const SYNTAX: Syntax[] = [
  gfm({ singleTilde: false }),
  cjkFriendlyExtension(),
  { disable: { null: ["htmlFlow", "htmlText"] } },
];
// GFM's second pass would make links even of addresses that were escaped.
const TREE_BUILDERS = gfmFromMarkdown().map((builder) => ({ ...builder, transforms: [] }));

class TooComplex extends Error {}

/**
 * Parses GFM into a tree in which every node stands alone: references become links, and footnotes and raw HTML
 * become text. A single newline stays in the text. What is too tangled to parse quickly comes back as plain text.
 */
export function parseMarkdown(text: string): Root {
  const source = text.replace(/\r\n?/g, "\n");
  const end = source.length <= MAX_PARSED_CHARS ? source.length : source.lastIndexOf("\n", MAX_PARSED_CHARS) + 1;
  try {
    const root = fromMarkdown(source.slice(0, end), {
      extensions: [...SYNTAX, workMeter()],
      mdastExtensions: TREE_BUILDERS,
    });
    resolveReferences(root, source);
    return { type: "root", children: [...root.children, ...plain(source.slice(end))] };
  } catch (error) {
    if (error instanceof TooComplex || error instanceof RangeError) return { type: "root", children: plain(source) };
    throw error;
  }
}

function plain(text: string): Paragraph[] {
  const value = text.trim();
  return value ? [{ type: "paragraph", children: [{ type: "text", value }] }] : [];
}

/**
 * A syntax that matches nothing, and stops the parser once it has worked too hard. At each of these marks the parser
 * may look back over all that it has read, so that is what a mark costs. Unlike a clock, this gives one text one result.
 */
function workMeter(): Syntax {
  let work = 0;
  const meter: Construct = {
    tokenize(_effects, _ok, nok) {
      work += this.events.length;
      if (work > MAX_WORK) throw new TooComplex();
      return nok;
    },
  };
  const at = (marks: string): Record<number, Construct> =>
    Object.fromEntries([...marks].map((mark) => [mark.charCodeAt(0), meter]));
  return { text: at("[]*_~`"), document: at(">-+*0123456789") };
}

function resolveReferences(root: Root, source: string): void {
  const nodes = descendants(root);
  const definitions = new Map<string, Definition>();
  const used = new Set<string>();
  for (const node of nodes) {
    if (node.type === "definition" && !definitions.has(node.identifier)) definitions.set(node.identifier, node);
    if (node.type === "linkReference" || node.type === "imageReference") used.add(node.identifier);
  }

  const resolve = (node: RootContent): RootContent[] => {
    const { position } = node;
    delete node.position;
    if ("children" in node) (node as Parent).children = node.children.flatMap(resolve);
    switch (node.type) {
      case "linkReference":
      case "imageReference": {
        const { url = "", title = null } = definitions.get(node.identifier) ?? {};
        if (node.type === "imageReference") return [{ type: "image", url, title, alt: node.alt }];
        return [{ type: "link", url, title, children: node.children }];
      }
      case "definition":
        // A line such as "[error]: timeout" only looks like a definition.
        if (used.has(node.identifier) && definitions.get(node.identifier) === node) return [];
        return plain(source.slice(position?.start.offset, position?.end.offset));
      case "footnoteReference":
        return [{ type: "text", value: `[${node.label}]` }];
      case "footnoteDefinition": {
        const [first] = node.children;
        if (first?.type !== "paragraph") return [...plain(`[${node.label}]`), ...node.children];
        first.children.unshift({ type: "text", value: `[${node.label}] ` });
        return node.children;
      }
      default:
        return [node];
    }
  };
  root.children = root.children.flatMap(resolve);
}

function descendants(node: Nodes, depth = 0, found: Nodes[] = []): Nodes[] {
  if (depth > MAX_DEPTH) throw new TooComplex();
  found.push(node);
  if ("children" in node) for (const child of node.children) descendants(child, depth + 1, found);
  return found;
}
