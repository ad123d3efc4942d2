import assert from "node:assert/strict";
import { test } from "node:test";
import { changes, RunHistory } from "../src/card/history";
import { card, finding } from "./cards";

const FLAWED = card();
const MENDED = card({ score: 25, findings: [] });

test("a run is compared with the one before, however often its card is repeated", () => {
  const history = new RunHistory();
  assert.equal(history.record(FLAWED, true), undefined);
  assert.equal(history.record(MENDED, true), FLAWED);
  assert.equal(history.record(MENDED, true), FLAWED);
});

test("a new run with the same result is compared with that result", () => {
  const history = new RunHistory();
  history.record(FLAWED, true);
  history.record(MENDED, true);
  history.expectRun();
  assert.equal(history.record(MENDED, true), MENDED);
});

test("a static card is compared with the last run, unless that was for another prompt", () => {
  const history = new RunHistory();
  history.record(FLAWED, true);
  assert.equal(history.record(MENDED, false), FLAWED);
  assert.equal(history.record(card({ prompt: "prompt_3" }), false), undefined);
});

test("changes are summed by check, gains first", () => {
  const naming = finding({ check: "poor_naming", points: 0.2 });
  assert.deepEqual(changes(FLAWED, card({ findings: [naming, naming] })), [
    { check: "explicit_timeout", gain: 2 },
    { check: "poor_naming", gain: -0.4 },
  ]);
});

test("a check that waits for a run has not been won back", () => {
  const waiting = { check: "explicit_timeout", category: "security", max: 2, lost: 0, pending: 2, passed: null };
  assert.deepEqual(changes(FLAWED, card({ findings: [], checks: [{ ...waiting, tier: "core" }] })), []);
});
