// What the game logs as an error. Each message is reported once, at its first frame.
import { noteEffect } from "../kernel/effects.js";
import { describe } from "../kernel/failures.js";
import { defineOracle } from "../kernel/oracles.js";
import { wrap } from "../kernel/patch.js";
import { persistent } from "../kernel/persistence.js";
import { portable, tagOf } from "./data/values.js";

const MAX_MESSAGES = 100;
const MAX_LENGTH = 600;
/** The messages so far, without their numbers. */
const logged = persistent("console", { gists: /** @type {string[]} */ ([]) });

/** An object's own `toString` is not called, as that would run the game's code. @param {unknown} value */
function textOf(value) {
  if (Object(value) !== value) return String(value);
  const tag = tagOf(value);
  if (tag === "Error" || tag === "DOMException") return Object.values(describe(value)).join(": ");
  const message = Object.getOwnPropertyDescriptor(value, "message")?.value;
  return typeof message === "string" ? message : `[${tag}]`;
}

defineOracle("console", (realm, reportFact) => {
  /** @param {string} subject @param {unknown[]} values */
  function note(subject, values) {
    if (logged.gists.length >= MAX_MESSAGES) return;
    const whole = portable(values.map(textOf).join(" "));
    // Half a secret would not be known for one, so the cut is made between words.
    const text = whole.length > MAX_LENGTH ? `${whole.slice(0, MAX_LENGTH).replace(/\S+$/, "")}...` : whole;
    const gist = subject + text.replace(/-?\d[\d.]*/g, "#");
    if (logged.gists.includes(gist)) return;
    logged.gists.push(gist);
    reportFact(subject, text);
    noteEffect("console", subject);
  }
  wrap(realm.console, "error", (native) => (...values) => {
    note("console.error", values);
    native(...values);
  });
  wrap(realm.console, "assert", (native) => (holds, ...values) => {
    if (!holds) note("console.assert", values);
    native(holds, ...values);
  });
});
