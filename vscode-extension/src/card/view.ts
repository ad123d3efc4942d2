/** The card as a page. Pure: a state goes in, and markup comes out. */
import type { Card } from "../protocol";
import { figure, signed, verdictText } from "../wording";
import { categoriesSection } from "./categories";
import { adviceSection, deductionsSection, recognitionSection } from "./findings";
import { changes } from "./history";
import { html, sentence, type Html } from "./html";
import { bar, button, section } from "./parts";
import { scenariosSection } from "./scenarios";

export interface CardState {
  card: Card;
  /** The run that the card is compared with. */
  before?: Card;
  /** The document's name, with its folder's. */
  heading: string;
  /** What the card's findings call the document. */
  ownFile: string;
  stale: boolean;
  running: boolean;
  trusted: boolean;
}

/** The empty page. It can load nothing but our own style sheet and script. */
export function page(assets: { source: string; nonce: string; style: string; script: string }): string {
  const policy = `default-src 'none'; style-src ${assets.source}; script-src 'nonce-${assets.nonce}'; base-uri 'none'; form-action 'none'`;
  return html`<!DOCTYPE html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${policy}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>Rubriclens</title>
        <link rel="stylesheet" href="${assets.style}" />
      </head>
      <body>
        <main></main>
        <script nonce="${assets.nonce}" src="${assets.script}"></script>
      </body>
    </html>`.markup;
}

export function cardView(state: CardState): Html {
  const { card, before, ownFile, stale } = state;
  const options = { ownFile, offerFixes: !stale };
  const sections = [
    before && changesSection(before, card),
    categoriesSection(card),
    deductionsSection(card, options),
    scenariosSection(card, ownFile),
    recognitionSection(card, ownFile),
    adviceSection(card, options),
  ];
  return html`${header(state)}${!card.unscored && sections}`;
}

export function noticeView(text: string): Html {
  return html`<header><p class="notice" role="status">${sentence(text)}</p></header>`;
}

function header(state: CardState): Html {
  const { card, heading, stale } = state;
  return html`<header>
    <h1>${card.title}</h1>
    <p class="facts"><span>${heading}</span></p>
    ${card.unscored ? html`<p id="verdict" class="notice">${sentence(verdictText(card))}</p>` : total(card)}
    ${stale && html`<p id="stale" class="notice">The text has changed since this card was made. Save or run to renew it.</p>`}
    <div class="actions">${runButton(state)} ${button("copy", "Copy as Markdown", { kind: "copy" })}</div>
    <p id="containment" class="note">${runNote(state)}</p>
    ${card.origin && html`<p id="origin" class="note">Answer taken from: ${sentence(card.origin)}</p>`}
  </header>`;
}

function total(card: Card): Html {
  const doubtful = card.crashed || card.failed_core_checks > 0;
  const tone = card.passed === null ? "waiting" : !card.passed ? "bad" : doubtful ? "fair" : "good";
  return html`<div class="total">
      <p id="total" role="status">
        ${card.pending > 0 && html`<span class="muted">up to </span>`}<strong>${figure(card.score + card.pending)}</strong><span
          class="muted"> / ${figure(card.max_score)}</span>
      </p>
      ${card.grade && html`<span id="grade" class="${tone}" role="img" aria-label="Grade ${card.grade}">${card.grade}</span>`}
    </div>
    <div class="overall ${tone}">${bar(card.score, card.pending, card.max_score, card.pass_mark)}</div>
    <p class="verdict"><span id="verdict">${verdictText(card)}</span><span class="muted">Pass mark ${figure(card.pass_mark)}</span></p>`;
}

function runNote({ card, trusted }: CardState): string {
  if (card.containment) {
    return `Containment: ${card.containment}`;
  }
  if (!card.pending) {
    return "This score needs no run.";
  }
  return trusted ? "Nothing was run." : "Nothing was run: this window is in Restricted Mode.";
}

function runButton({ card, running, trusted }: CardState): Html {
  if (!trusted) {
    return button("run", "Manage Workspace Trust", { kind: "trust" });
  }
  if (running) {
    return button("run", "Running… Cancel", { kind: "cancel" });
  }
  return button("run", card.containment ? "Run again" : "Run full score", { kind: "run" }, "primary");
}

function changesSection(before: Card, card: Card): Html {
  const changed = changes(before, card);
  const rows = changed.map(
    ({ check, gain }) => html`<li><span class="cost ${gain > 0 ? "good" : "bad"}">${signed(gain)}</span> ${check}</li>`,
  );
  const aside = card.pending
    ? `which earned ${figure(before.score)}`
    : `${figure(before.score)} → ${figure(card.score)}`;
  const body = rows.length ? html`<ul class="changes">${rows}</ul>` : html`<p class="note">No points won or lost.</p>`;
  return section("changes", "Since the last run", aside, body);
}
