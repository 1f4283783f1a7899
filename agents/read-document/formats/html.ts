import { Defuddle } from "defuddle/node";
import type { AgentFile } from "../../../src/contract/agent.ts";
import { formatCount } from "../../shared/count.ts";
import { Failure } from "../../shared/protocol.ts";
import type { Converted } from "../document.ts";

const MOST_CHARACTERS = 5_000_000;

/** The page's main content, without menus, adverts and hidden elements. */
export async function readHtml({ name }: AgentFile, html: string, url: string | undefined): Promise<Converted> {
  if (html.length > MOST_CHARACTERS) {
    const limit = formatCount(MOST_CHARACTERS, "character");
    throw new Failure("too_large", `${name} has more than ${limit} of HTML. Use a shorter page, or print it to a PDF.`);
  }
  // HTML may leave these tags out, and defuddle's parser does not supply them.
  const page = /<body[\s>]/i.test(html) ? html : `<html><body>${html.replace(/<\/?html\b[^<>]*>/gi, "")}</body></html>`;
  // With `useAsync`, it would fetch from the APIs of the sites that it knows.
  const { title, content } = await Defuddle(page, url, { markdown: true, useAsync: false });
  const text = content.replace(/(!\[[^[\]]*\])\(data:[^()]*\)/g, "$1()").trim();
  if (text === "") {
    throw new Failure("no_text", `${name} has no text. If scripts draw the page, print it to a PDF in a browser.`);
  }
  const markdown = title ? `# ${title}\n\n${text}\n` : `${text}\n`;
  return { markdown, kind: `a web page of ${formatCount(markdown.length, "character")}` };
}
