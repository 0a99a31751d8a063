// Reports outlines within a budget. `compare/outlines.py` reads them.
// A fact is a list of outlines while its subject has credit. After that it is brief: the names of the fields that have
// changed since the last such list, and one digest of them. So a field that stays the same can always be ignored.
import { clock } from "../../kernel/clock.js";
import { hashText } from "../../kernel/hash.js";
import { real } from "../../kernel/real.js";
import { hasMembers } from "./values.js";

/**
 * @import { ReportFact } from "../../kernel/oracles.js"
 * @typedef {Map<string, string>} Fields  The JSON of each value that holds no others, by its path.
 * @typedef {{credit: number, frame: number, isBrief: boolean, steady?: Fields, told: Fields[]}} Account
 */

// Credit is counted in changed fields.
const MOST_CREDIT = 1500;
const CREDIT_PER_FRAME = 0.5;
const COST_OF_A_FACT = 4;
const MOST_NAMES = 8;
const WORD = /^[A-Za-z_$][\w$]*$/;

/** Paths are spelled as in `compare/changes.py`. @param {unknown} value @param {string} path @param {Fields} fields */
function fieldsOf(value, path = "", fields = new Map()) {
  if (Number.isFinite(value)) return fields.set(path, `${value}`);
  const names = hasMembers(value) && !("$digest" in value) ? Object.keys(value) : [];
  if (!hasMembers(value) || !names.length) return fields.set(path, real.stringify(value));
  const isList = Array.isArray(value);
  for (const name of names) {
    const step = isList ? `[${name}]` : WORD.test(name) ? `.${name}` : `[${real.stringify(name)}]`;
    fieldsOf(value[name], path + step, fields);
  }
  return fields;
}

/** @param {Fields} steady @param {Fields} fields */
function changedPaths(steady, fields) {
  /** @type {string[]} */
  const paths = [];
  let shared = 0;
  fields.forEach((text, path) => {
    const before = steady.get(path);
    if (before !== undefined) shared++;
    if (before !== text) paths.push(path);
  });
  if (shared < steady.size) for (const path of steady.keys()) if (!fields.has(path)) paths.push(path);
  return paths;
}

/** @param {Fields} steady @param {Fields[]} values */
function brief(steady, values) {
  const names = new Set();
  let sum = 0;
  for (const fields of values) {
    const paths = changedPaths(steady, fields).sort();
    for (const path of paths) names.add(path);
    sum += hashText(`:${paths.map((path) => `${path}=${fields.get(path)}`).join()}`);
  }
  // Three bytes are enough here, since a difference seldom lasts for one frame only.
  return { fields: names.size > MOST_NAMES ? [""] : [...names].sort(), digest: sum & 0xffffff };
}

/** @param {Account} account */
function beginFrame(account) {
  const [first, ...rest] = account.told;
  for (const other of rest) for (const [path, text] of first) if (other.get(path) !== text) first.delete(path);
  if (first) account.steady = first;
  account.credit = Math.min(MOST_CREDIT, account.credit + (clock.frame - account.frame) * CREDIT_PER_FRAME);
  Object.assign(account, { frame: clock.frame, isBrief: account.credit <= 0, told: [] });
}

/** @param {ReportFact} reportFact @returns {(subject: string, outlines: unknown[]) => void} Takes all of a subject's in a frame. */
export function withinBudget(reportFact) {
  /** @type {Map<string, Account>} */
  const accounts = new Map();
  return (subject, outlines) => {
    if (!outlines.length) return reportFact(subject, "[]");
    // Subjects that are only numbered differently share an account.
    const family = subject.replace(/\d+/g, "");
    const account = accounts.get(family) ?? { credit: MOST_CREDIT, frame: 0, isBrief: false, told: [] };
    accounts.set(family, account);
    if (account.frame !== clock.frame) beginFrame(account);
    const { steady } = account;
    const values = outlines.map((value) => fieldsOf(value));
    if (account.isBrief && steady) return reportFact(subject, real.stringify(brief(steady, values)));
    for (const fields of values) {
      account.told.push(fields);
      account.credit -= COST_OF_A_FACT;
      for (const path of steady ? changedPaths(steady, fields) : [])
        account.credit -= 1 + ((fields.get(path)?.length ?? 0) >> 4);
    }
    const texts = outlines.map((value) => real.stringify(value));
    reportFact(subject, `[${texts.sort().join()}]`);
  };
}
