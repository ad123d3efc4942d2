/** An answer's runs, kept so that its card can say what changed. */
import type { Card } from "../protocol";

const NEGLIGIBLE = 1e-4;

export interface Change {
  check: string;
  /** Negative for points that were lost. */
  gain: number;
}

export class RunHistory {
  private last?: Card;
  private beforeLast?: Card;

  /** The user asked for a run, so its card counts as new even if it is the same as the last. */
  expectRun(): void {
    this.beforeLast = this.last;
  }

  /** Take in a card, and return the run to compare it with. The server repeats a run's card while the text stands. */
  record(card: Card, full: boolean): Card | undefined {
    if (card.unscored) {
      return undefined;
    }
    if (this.last?.prompt !== card.prompt) {
      this.last = this.beforeLast = undefined;
    }
    if (!full) {
      return this.last;
    }
    if (JSON.stringify(this.last?.findings) !== JSON.stringify(card.findings)) {
      this.beforeLast = this.last;
    }
    this.last = card;
    return this.beforeLast;
  }
}

/** Points won and lost, by check, greatest gain first. A check that waits for a run has not changed yet. */
export function changes(before: Card, after: Card): Change[] {
  const gains = new Map<string, number>();
  for (const [card, sign] of [[before, 1] as const, [after, -1] as const]) {
    for (const { check, points } of card.findings) {
      gains.set(check, (gains.get(check) ?? 0) + sign * points);
    }
  }
  const waiting = new Set(after.checks.filter((each) => each.pending).map((each) => each.check));
  return [...gains]
    .map(([check, gain]) => ({ check, gain }))
    .filter(({ check, gain }) => Math.abs(gain) > NEGLIGIBLE && !waiting.has(check))
    .sort((first, second) => second.gain - first.gain);
}
