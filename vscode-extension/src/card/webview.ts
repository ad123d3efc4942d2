/** Runs inside the card's page: shows what the extension sends, and reports clicks. */
import type { Action } from "./parts";

declare function acquireVsCodeApi(): {
  postMessage(action: Action): void;
  getState(): string[] | undefined;
  setState(openIds: string[]): void;
};

const editor = acquireVsCodeApi();
const opened = new Set(editor.getState());

window.addEventListener("message", ({ data: markup }: MessageEvent<string>) => {
  const main = document.querySelector("main");
  const focused = document.hasFocus() ? document.activeElement?.closest("button[id], details[id]")?.id : undefined;
  if (!main) {
    return;
  }
  main.innerHTML = markup;
  for (const details of main.querySelectorAll("details")) {
    details.open = opened.has(details.id);
  }
  const successor = focused ? document.getElementById(focused) : null;
  (successor?.querySelector("summary") ?? successor)?.focus({ preventScroll: true });
});

document.addEventListener(
  "toggle",
  ({ target }) => {
    if (target instanceof HTMLDetailsElement) {
      opened[target.open ? "add" : "delete"](target.id);
      editor.setState([...opened]);
    }
  },
  { capture: true },
);

document.addEventListener(
  "click",
  (event) => {
    const action = (event.target as Element).closest<HTMLElement>("[data-action]")?.dataset.action;
    if (action) {
      // The editor's own listener would take the link's `#` as a request to scroll to the top.
      event.preventDefault();
      event.stopPropagation();
      editor.postMessage(JSON.parse(action) as Action);
    }
  },
  { capture: true },
);

editor.postMessage({ kind: "ready" });
