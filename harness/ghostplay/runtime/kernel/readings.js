// Answers that depend on the machine, such as the width of a text. The trace keeps them, so every engine gets the same.

import { boot, recording } from "./boot.js";
import { clock } from "./clock.js";
import { report, reportOnce } from "./link.js";
import { namesInTrace } from "./masks.js";
import { persistent } from "./persistence.js";

/** @import { ReadingEntry } from "../protocol.js" */

/** How often each question has been asked. @type {Record<string, number>} */
const asked = persistent("readings", {});
/** Each question's answers; a new one is kept only when it differs from the last. @type {Map<string, ReadingEntry[]>} */
const answers = new Map();

/** @param {ReadingEntry} entry */
function keep(entry) {
  const known = answers.get(entry.key);
  if (known) known.push(entry);
  else answers.set(entry.key, [entry]);
}
boot.readings.filter((entry) => entry.type === "reading").forEach(keep);
const inTrace = namesInTrace(answers.keys());

/** @param {string} key */
export const isRecorded = (key) => !recording && answers.has(inTrace(key));

/** @param {string} question @param {() => number[]} measure @returns {number[]} */
export function reading(question, measure) {
  const key = inTrace(question);
  const nth = asked[key] ?? 0;
  asked[key] = nth + 1;
  const last = answers.get(key)?.findLast((entry) => (entry.nth ?? 0) <= nth);
  if (last && !recording) return last.values;
  const values = measure();
  if (!recording) reportOnce("traits", "engine-bound");
  else if (String(values) !== String(last?.values)) {
    /** @type {ReadingEntry & {frame: number}} */
    const entry = { frame: clock.frame + 1, type: "reading", key, nth, values };
    keep(entry);
    report("events", entry);
  }
  return values;
}
