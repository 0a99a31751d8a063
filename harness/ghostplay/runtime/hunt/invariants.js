// Checks the config's invariants after every frame.
import { boot, recording } from "../kernel/boot.js";
import { clock } from "../kernel/clock.js";
import { persistent } from "../kernel/persistence.js";
import { addStep } from "../kernel/phases.js";
import { canonical } from "../state/canonical.js";
import { digested } from "../state/expression.js";
import { compileRule, reportViolation, stateShown } from "../state/rules.js";
import { copyOf, revive } from "./copy.js";

/** @typedef {{name: string, holds: Function, looksBack: boolean, begun: boolean}} Invariant */

const kept = persistent("invariants", {
  /** Those that have given a value. @type {string[]} */
  answered: [],
  /** Each is reported once. @type {string[]} */
  failed: [],
  previous: /** @type {unknown} */ (undefined),
});
let previous = revive(kept.previous);
let reloaded = previous !== undefined;
Object.defineProperty(kept, "previous", { get: () => (previous === undefined ? undefined : canonical(previous)) });

/** @param {Invariant} invariant @param {string} how */
function fail({ name }, how) {
  if (kept.failed.includes(name)) return;
  kept.failed.push(name);
  reportViolation(clock.frame, "invariant", name, `The invariant "${name}" ${how}.${stateShown()}`);
}

/** @param {Invariant} invariant @param {unknown} state */
function check(invariant, state) {
  const { name } = invariant;
  try {
    const held = invariant.holds(state, previous, reloaded);
    if (typeof held?.then === "function") throw new Error("it gives a promise");
    if (!held) fail(invariant, "is broken");
    if (!invariant.begun && !kept.answered.includes(name)) kept.answered.push(name);
    invariant.begun = true;
  } catch (error) {
    // Until it has first given a value, the game may still be starting.
    if (invariant.begun) fail(invariant, `threw ${error}`);
    else if (clock.frame === boot.frames && !kept.answered.includes(name)) {
      const hint = "Mend it, or guard it for pages where it does not apply";
      reportViolation(
        clock.frame,
        "unchecked",
        name,
        `The invariant "${name}" gave no value in any frame: ${error}. ${hint}.`,
      );
    }
  }
}

/** Copying is slow, so where the rules name each member of `previous` that they read, only those are kept. @returns {(state: any) => unknown} */
function keeper() {
  const uses = [
    ...Object.values(boot.invariants)
      .join(" ")
      .matchAll(/(?<![\w$])previous\b(?:\.([\w$]+)(?![\w$(]))?/g),
  ];
  const names = [...new Set(uses.map((use) => use[1]))];
  if (!names.every(Boolean)) return copyOf;
  return (state) => {
    if (!state || Object.getPrototypeOf(state) !== Object.prototype) return copyOf(state);
    /** @type {Record<string, unknown>} */
    const part = {};
    for (const name of names) part[name] = copyOf(state[name]);
    return part;
  };
}

export function installInvariants() {
  /** @type {Invariant[]} */
  const invariants = Object.entries(boot.invariants).map(([name, expression]) => ({
    name,
    holds: compileRule(`The invariant "${name}"`, expression, "previous", "reloaded"),
    looksBack: /(?<![.\w$])previous\b/.test(expression),
    begun: false,
  }));
  // The replays that prove a recording check them, at no cost to the player.
  if (recording || !invariants.length) return;
  const looksBack = invariants.some((invariant) => invariant.looksBack);
  const keep = keeper();
  addStep("observe", "invariants", () => {
    const state = digested;
    if (boot.state && state === undefined) return;
    for (const invariant of invariants) {
      if (!invariant.looksBack || previous !== undefined || !boot.state) check(invariant, state);
    }
    if (looksBack) previous = keep(state);
    reloaded = false;
  });
}
