/** Markup in which all that is interpolated stays text, unless it is markup made here. */
import MarkdownIt from "markdown-it";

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
