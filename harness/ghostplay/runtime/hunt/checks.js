// Runs the config's own expressions where a trace asks for them. A trace names an expression; it never holds one.

import { receivers } from "../input/deliver.js";
import { boot } from "../kernel/boot.js";
import { clock } from "../kernel/clock.js";
import { report } from "../kernel/link.js";
import { settle } from "../kernel/loads.js";
import { addStep } from "../kernel/phases.js";
import { real } from "../kernel/real.js";
import { stream } from "../sources/environment/random.js";
import { compile, stateNow, withState } from "../state/expression.js";
import { compileRule, quietly, reportViolation, stateShown } from "../state/rules.js";
import { calmFrame } from "./faults.js";

/** @import { CheckEntry, Checked } from "../protocol.js" */

const { check, chaos } = boot.hunt;
const SETTLE_ROUNDS = 8;
const state = () => quietly(() => withState((value) => value));
const form = () => quietly(stateNow).state;

/** @typedef {{done: boolean, value?: unknown, thrown?: string}} Outcome */

/** Start an expression, which may give a promise. @param {Function} expression @param {unknown} [argument] */
function start(expression, argument) {
  /** @type {Outcome} */
  const outcome = { done: false };
  new real.Promise((resolve) => resolve(expression(argument))).then(
    (value) => Object.assign(outcome, { done: true, value }),
    (error) => Object.assign(outcome, { done: true, thrown: String(error) }),
  );
  return outcome;
}

/** Run it to its end, within this frame. @param {Function} expression @param {unknown} [argument] */
function* finish(expression, argument) {
  const outcome = start(expression, argument);
  yield;
  for (let round = 0; round < SETTLE_ROUNDS && !outcome.done; round++) yield* settle();
  if (!outcome.done) throw "a promise that waits for a later frame";
  if (outcome.thrown !== undefined) throw outcome.thrown;
  return outcome.value;
}

/** @param {Function} when */
function applies(when) {
  const now = state();
  return now !== undefined && quietly(() => when(now));
}

function saveAndLoad() {
  const [save, load] = [compile("`save`", String(check.save)), compile("`load`", String(check.load), "saved")];
  const when = compileRule("`save_when`", check.save_when);
  return {
    *save() {
      if (!applies(when)) return {};
      const saved = yield* finish(save);
      // The next page has the same storage, and is dealt the same random numbers.
      const position = { draws: stream.calls, words: stream.words };
      return {
        states: [form()],
        data: real.stringify({ save: saved, local: Object.entries(localStorage), stream: position }),
      };
    },
    /** @param {CheckEntry} entry */
    *load({ data = "" }) {
      const sent = JSON.parse(data);
      localStorage.clear();
      for (const [key, text] of sent.local) localStorage.setItem(key, text);
      yield* finish(load, sent.save);
      stream.calls = sent.stream.draws;
      Object.assign(stream.words, sent.stream.words);
      return { states: [form()] };
    },
  };
}

/** @param {Record<string, string | {run: string, when: string}>} declared */
function applyTwice(declared) {
  const actions = new Map(
    Object.entries(declared).map(([name, action]) => {
      const { run, when } = typeof action === "string" ? { run: action, when: "true" } : action;
      return [name, [compile(`The action "${name}"`, run), compileRule(`The action "${name}"`, when)]];
    }),
  );
  return function* (/** @type {CheckEntry} */ { value: name = "" }) {
    const [run, when] = actions.get(name) ?? [];
    if (!run) throw "the config declares no such action";
    if (!applies(when)) return {};
    yield* finish(run);
    const once = form();
    yield* finish(run);
    return { states: [once, form()] };
  };
}

function answerChecks() {
  /** @type {Record<string, ((entry: CheckEntry) => Generator<Promise<unknown> | undefined, Partial<Checked>>) | undefined>} */
  const steps = {
    ...(check.save ? saveAndLoad() : {}),
    idempotent: applyTwice(check.idempotent),
    cumulative: applyTwice(check.cumulative),
  };
  receivers.set("check", function* (entry) {
    const asked = { frame: clock.frame + 1, key: entry.key, name: entry.value ?? "" };
    try {
      const step = steps[entry.key];
      if (!step) throw "the config has no `save` and `load`";
      report("checked", { ...asked, ...(yield* step(entry)) });
    } catch (error) {
      report("checked", { ...asked, thrown: String(error).toWellFormed() });
    }
  });
}

/** Ask the `eventually` expressions once the game has had time to recover. A request takes a frame or more. */
function awaitRecovery() {
  const { fps } = boot.header;
  const asked = calmFrame + Math.ceil(chaos.recovery * fps);
  const rules = Object.entries(chaos.eventually).map(([name, expression]) => ({
    name,
    holds: compileRule(`\`eventually\` "${name}"`, expression),
    outcome: /** @type {Outcome | null} */ (null),
  }));
  addStep("paint", "recovery", () => {
    if (clock.frame + 1 >= asked) for (const rule of rules) rule.outcome ??= start(rule.holds, state());
    return undefined;
  });
  addStep("observe", "recovery", () => {
    if (clock.frame !== asked + fps) return;
    for (const { name, outcome } of rules) {
      if (outcome?.value) continue;
      const how = !outcome?.done ? "gave no answer" : outcome.thrown ? `threw ${outcome.thrown}` : "is false";
      reportViolation(
        clock.frame,
        "eventually",
        name,
        `"${name}" ${how}, ${chaos.recovery} s after the faults.${stateShown()}`,
      );
    }
  });
}

export function installChecks() {
  answerChecks();
  if (calmFrame < Infinity) awaitRecovery();
}
