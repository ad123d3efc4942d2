/** A bar for each category, which opens to show its checks. */
import type { Card, Check } from "../protocol";
import { figure, label, signed } from "../wording";
import { html, type Html } from "./html";
import { bar, mark, section, tone } from "./parts";

export function categoriesSection(card: Card): Html {
  const rows = Object.entries(card.categories).map(([name, { earned, max }]) => {
    const checks = card.checks.filter((check) => check.category === name);
    return category(name, earned, max, checks);
  });
  const passed = card.checks.filter((check) => check.passed).length;
  const aside = card.checks.length ? `${passed} of ${card.checks.length} checks passed` : "";
  return section("categories", "Categories", aside, html`${rows}`);
}

function category(name: string, earned: number, max: number, checks: Check[]): Html {
  const pending = Math.min(
    max - earned,
    checks.reduce((sum, check) => sum + check.pending, 0),
  );
  return html`<details id="category-${name}" class="category">
    <summary>
      <span class="name">${label(name)}</span>
      <span class="${tone(earned + pending, max)}">${bar(earned, pending, max)}</span>
      <span class="figure">${pending > 0 && html`<span class="muted">≤ </span>`}${figure(earned + pending)}<span
        class="muted">/${figure(max)}</span></span>
    </summary>
    <ul class="checks">${checks.length ? checks.map(checkRow) : html`<li class="muted">Nothing was checked.</li>`}</ul>
  </details>`;
}

function checkRow(check: Check): Html {
  const worth = check.max === null ? "" : figure(check.max);
  return html`<li>
    ${mark(check.passed)}
    <span class="id">${check.check}</span>
    ${check.tier === "advanced" && html`<span class="muted">advanced</span>`}
    <span class="figure ${!check.lost && "muted"}">${check.lost ? signed(-check.lost) : worth}</span>
  </li>`;
}
