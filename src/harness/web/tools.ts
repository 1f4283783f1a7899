// Made for every message, so the code that does the work loads on first use.
import { z } from "zod";
import type { Tool } from "../../contract/tool.ts";
import { defineTool } from "../tools/define.ts";
import type { FetchOptions } from "./fetch.ts";
import type { SearchConfig } from "./search.ts";

interface WebOptions extends FetchOptions {
  readonly search?: SearchConfig | undefined;
}

const webFetch = defineTool<FetchOptions>()({
  name: "web_fetch",
  description: "Reads a public web page or PDF as Markdown.",
  input: z.object({ url: z.string().trim().min(1).max(8192) }),
  run: async ({ url }, options, { signal }) => (await import("./fetch.ts")).fetchPage(url, options, signal),
});

const webSearch = defineTool<SearchConfig>()({
  name: "web_search",
  description: "Searches the web. Gives titles, URLs and excerpts.",
  input: z.object({ query: z.string().trim().min(1).max(400) }),
  run: async ({ query }, config, { signal }) => (await import("./search.ts")).searchWeb(query, config, signal),
});

export function webTools(options: WebOptions): Tool[] {
  return options.search ? [webSearch(options.search), webFetch(options)] : [webFetch(options)];
}
