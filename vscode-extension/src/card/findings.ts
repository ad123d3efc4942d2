/** What the answer lost and how to win it back, then advice and recognition. */
import type { Card, Finding, Note } from "../protocol";
import { count, label, signed } from "../wording";
import { html, prose, sentence, type Html } from "./html";
import { button, link, section } from "./parts";

/** A finding with those that fell with it: what the editor shows as one diagnostic. */
interface Deduction {
  lead: Finding;
  fallen: Finding[];
  points: number;
}

interface Options {
  ownFile: string;
  /** False once the text has moved on from the places on the card. */
  offerFixes: boolean;
}

export function deductionsSection(card: Card, options: Options): Html | false {
  const listed = deductions(card.findings.filter((finding) => finding.tier !== "advice"));
  const lost = listed.reduce((sum, each) => sum + each.points, 0);
  const items = html`<ul class="findings">${listed.map((each) => item(each, options))}</ul>`;
  return listed.length > 0 && section("deductions", "Deductions", `${count(lost, "point")} lost`, items);
}

export function adviceSection(card: Card, options: Options): Html | false {
  const advice = card.findings.filter((finding) => finding.tier === "advice");
  const items = html`<ul class="findings">${advice.map((lead) => item({ lead, fallen: [], points: 0 }, options))}</ul>`;
  return advice.length > 0 && section("advice", "Advice", "costs nothing", items);
}

export function recognitionSection(card: Card, ownFile: string): Html | false {
  const items = card.recognition.map(
    ({ title, evidence }) => html`<li>
      <span class="cost good" aria-hidden="true">★</span>
      <div><p>${title}</p>${evidence.map((each) => note(each, ownFile))}</div>
    </li>`,
  );
  return items.length > 0 && section("recognition", "Recognition", "", html`<ul class="findings">${items}</ul>`);
}

/** Group findings by their cause, costliest first. */
export function deductions(findings: Finding[]): Deduction[] {
  const groups = new Map<string, Deduction>();
  const causesFirst = findings.toSorted(
    (a, b) => Number(!!a.cause) - Number(!!b.cause) || Number(b.fatal) - Number(a.fatal),
  );
  for (const finding of causesFirst) {
    const key = JSON.stringify([finding.file, finding.line, finding.column, finding.cause ?? finding.message]);
    const group = groups.get(key);
    if (group) {
      group.fallen.push(finding);
      group.points += finding.points;
    } else {
      groups.set(key, { lead: finding, fallen: [], points: finding.points });
    }
  }
  return [...groups.values()].sort((a, b) => b.points - a.points || a.lead.line - b.lead.line);
}

function item({ lead, fallen, points }: Deduction, { ownFile, offerFixes }: Options): Html {
  const { check, file, line, column } = lead;
  const id = `${check}-${file}-${line}-${column}`;
  const all = [lead, ...fallen];
  const tier = all.some((each) => each.tier === "core") ? "core" : lead.tier;
  const others = [...new Set(fallen.map((each) => each.check))].filter((other) => other !== check);
  return html`<li data-check="${check}">
    <span class="cost ${all.some((each) => each.fatal) ? "fatal" : tier}">${cost(tier, points)}</span>
    <div>
      <p>${sentence(lead.message)}</p>
      <p class="facts">
        ${link(lead, ownFile)}
        ${tier !== "advice" && html`<span>${label(lead.category)}, ${tier}${!points && ", past the cap"}</span>`}
        <span>${check}</span>
      </p>
      ${others.length > 0 && html`<p class="note">Lost with it: ${others.join(", ")}</p>`}
      ${lead.related.map((each) => note(each, ownFile))}
      <div class="remedy">
        ${lead.fixable && offerFixes && button(`fix-${id}`, "Apply fix", { kind: "fix", check, file, line, column }, "small")}
        ${lead.hint && html`<details id="hint-${id}"><summary>How to fix</summary>${prose(lead.hint)}</details>`}
      </div>
    </div>
  </li>`;
}

function cost(tier: string, points: number): string {
  return tier === "advice" ? "•" : points ? signed(-points) : "0";
}

function note(each: Note, ownFile: string): Html {
  return html`<p class="note">${sentence(each.message)} ${link(each, ownFile)}</p>`;
}
