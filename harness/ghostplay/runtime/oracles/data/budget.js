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
const MOST_PLACES = 10_000;

/** @typedef {{path: string, members: Map<string | number, Place>}} Place  Saves repeat their shape, so paths are kept. */

/** @type {Place} */
const top = { path: "", members: new Map() };
let places = 0;

/** Paths are spelled as in `compare/changes.py`. @param {Place} outer @param {string | number} name */
function placeOf({ path, members }, name) {
  let place = members.get(name);
  if (!place) {
    if (++places % MOST_PLACES === 0) top.members.clear();
    const isWord = typeof name === "string" && /^[A-Za-z_$][\w$]*$/.test(name);
    place = { path: path + (isWord ? `.${name}` : `[${real.stringify(name)}]`), members: new Map() };
    members.set(name, place);
  }
  return place;
}

/** @param {unknown} value @param {Place} place @param {Fields} fields */
function fieldsOf(value, place = top, fields = new Map()) {
  if (Number.isFinite(value)) return fields.set(place.path, `${value}`);
  const { size } = fields;
  if (Array.isArray(value)) for (let at = 0; at < value.length; at++) fieldsOf(value[at], placeOf(place, at), fields);
  else if (hasMembers(value) && !("$digest" in value))
    for (const name of Object.keys(value)) fieldsOf(value[name], placeOf(place, name), fields);
  return fields.size > size ? fields : fields.set(place.path, real.stringify(value));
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
