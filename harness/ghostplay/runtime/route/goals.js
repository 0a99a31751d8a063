// Checks after every frame whether the recording's goals have come true, and reports at the end those that never did.
import { textHash } from "../drawing/text.js";
import { boot, options } from "../kernel/boot.js";
import { clock } from "../kernel/clock.js";
import { dom } from "../kernel/dom.js";
import { persistent } from "../kernel/persistence.js";
import { addStep } from "../kernel/phases.js";
import { withState } from "../state/expression.js";
import { compileRule, reportViolation } from "../state/rules.js";
import { shownTexts, written } from "./texts.js";

const kept = persistent("goals", { met: /** @type {Record<number, boolean>} */ ({}) });

/** A game may break a line anywhere. @param {string} text */
const squeezed = (text) => text.replace(/\s+/g, "");

/** @param {string} text */
function textGoal(text) {
  const wanted = squeezed(text);
  let inMarkup = { hash: Number.NaN, isThere: false };
  const holds = () => {
    if (written.frame === clock.frame && squeezed(written.texts.join("")).includes(wanted)) return true;
    if (inMarkup.hash !== textHash()) {
      const all = dom.roots.map((root) => ("body" in root ? root.body : root)?.textContent).join("");
      inMarkup = { hash: textHash(), isThere: squeezed(all).includes(wanted) };
    }
    return inMarkup.isThere && squeezed(shownTexts().join("")).includes(wanted);
  };
  return { name: text, miss: `The text "${text}", which is a goal, was never shown.`, holds };
}

/** @param {string} expression */
function expressionGoal(expression) {
  const rule = compileRule(`The goal \`${expression}\``, expression);
  const holds = () => {
    const value = rule(withState((state) => state));
    if (typeof value?.then === "function") throw new Error("it gives a promise");
    return Boolean(value);
  };
  return { name: expression, miss: `The goal \`${expression}\` never came true.`, holds };
}

export function installGoals() {
  const goals = options.goals.map((goal) => (typeof goal === "string" ? expressionGoal(goal) : textGoal(goal.text)));
  addStep("observe", "route", () => {
    for (const [at, { name, miss, holds }] of goals.entries()) {
      let thrown = "";
      try {
        kept.met[at] ||= holds();
      } catch (error) {
        thrown = ` In the last frame it threw ${error}.`;
      }
      if (!kept.met[at] && clock.frame === boot.frames) reportViolation(clock.frame, "goal", name, miss + thrown);
    }
  });
}
