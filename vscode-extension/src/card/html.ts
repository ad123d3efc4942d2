/** Markup in which all that is interpolated stays text, unless it is markup made here. */
import MarkdownIt from "markdown-it";
import type { Action } from "./parts";

class Html {
  constructor(readonly markup: string) {}
}
export type { Html };

type Part = Html | string | number | false | null | undefined | readonly Part[];

export function html(strings: TemplateStringsArray, ...parts: Part[]): Html {
  return new Html(strings.map((literal, index) => literal + render(parts[index])).join(""));
}

function render(part: Part): string {
  if (part instanceof Html) {
    return part.markup;
  }
  if (typeof part === "string" || typeof part === "number") {
    return String(part).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
  }
  return part ? part.map(render).join("") : "";
}

// Messages and hints quote the answer. Only code and lists are parsed: no HTML, link or image can come of them.
const markdown = new MarkdownIt("zero").enable(["backticks", "code", "fence", "list"]);

/** A sentence, with `code` in it. */
export function sentence(text: string): Html {
  return new Html(markdown.renderInline(text));
}

/** Paragraphs, lists and code blocks. */
export function prose(text: string): Html {
  return new Html(markdown.render(text));
}

const PLACE = /^(file:.*)#L(\d+)$/;
const reports = new MarkdownIt("zero").enable(["backticks", "entity", "escape", "heading", "link", "list", "table"]);
reports.validateLink = (url) => PLACE.test(url);
reports.renderer.rules.link_open = (tokens, index) => {
  const [, file = "", line] = PLACE.exec(String(tokens[index]?.attrGet("href"))) ?? [];
  const action: Action = { kind: "open", file, line: Number(line), column: 1 };
  return html`<a href="#" data-action="${JSON.stringify(action)}">`.markup;
};
// A cell's alignment would be an inline style, which the content security policy forbids.
reports.renderer.rules.th_open = () => "<th>";
reports.renderer.rules.td_open = () => "<td>";

/** A report from the server, whose only links lead to lines of files. */
export function report(text: string): Html {
  return new Html(reports.render(text));
}
