// The canonical form of a value, and its digest. One walk gives both, so they cannot disagree.
// Order does not count among keys, or in a Map or Set. -0 is 0, and every NaN is the same.

import { hashText, mix } from "../kernel/hash.js";
import { real } from "../kernel/real.js";

const MAX_DEPTH = 100;
const MAX_VALUES = 1_000_000;

export class TooLarge extends Error {}

/** Whether any walk has met a value that goldens of format 1 hold in another form. */
export const walked = { isNewerForm: false };

// Each kind starts from a seed of its own. Near seeds would make a small integer collide with another kind.
const [INTEGER, DOUBLE, STRING, BOOLEAN, LIST, MEMBER, KEY, OBJECT, NULL] = Array.from({ length: 9 }, (_, kind) =>
  hashText(`kind ${kind}`),
);

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);
const { keys, prototype: objectPrototype, getPrototypeOf } = Object;

/** @type {object[]} */
const ancestors = [];
let values = 0;
/** Whether the walk also builds the JSON form, which it leaves in `form`. */
let building = false;
/** @type {any} */
let form;

/** A value that JSON lacks. @param {string} kind @param {string | number} detail */
function tagged(kind, detail) {
  if (building) form = { [kind]: detail };
  return mix(hashText(kind), hashText(String(detail)));
}

/** @param {ArrayLike<unknown>} list */
function walkList(list) {
  /** @type {unknown[] | null} */
  const forms = building ? [] : null;
  let hash = LIST;
  for (let at = 0; at < list.length; at++) {
    hash = mix(hash, walk(list[at]));
    forms?.push(form);
  }
  form = forms;
  // Unsealed, `[x]` as an item would cancel the `x` before it.
  return mix(hash, LIST);
}

/** @param {string} kind @param {Iterable<unknown>} members */
function walkUnordered(kind, members) {
  /** @type {[string, unknown][]} */
  const forms = [];
  let sum = 0;
  for (const member of members) {
    sum = (sum + mix(MEMBER, walk(member))) | 0;
    if (building) forms.push([real.stringify(form), form]);
  }
  if (building) form = { [kind]: forms.sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0)).map((pair) => pair[1]) };
  return mix(hashText(kind), sum);
}

// Each frame's walk meets the same keys in the same order, and comparing two is quicker than looking one up.
const KEPT_KEYS = 4096;
/** @type {string[]} */
const keptKeys = Array(KEPT_KEYS).fill("");
const keptHashes = new Int32Array(KEPT_KEYS).fill(mix(KEY, hashText("")));

/** @param {string} name */
function hashKey(name) {
  const at = values % KEPT_KEYS;
  if (keptKeys[at] !== name) {
    keptKeys[at] = name;
    keptHashes[at] = mix(KEY, hashText(name));
  }
  return keptHashes[at];
}

/** @param {any} object */
function walkKeys(object) {
  const names = keys(object);
  const forms = building ? Object.create(null) : null;
  if (forms) names.sort();
  let sum = 0;
  for (let at = 0; at < names.length; at++) {
    const name = names[at];
    const value = object[name];
    if (typeof value === "function") continue;
    sum = (sum + mix(hashKey(name), walk(value))) | 0;
    if (forms) forms[name] = form;
  }
  form = forms;
  return mix(OBJECT, sum);
}

/** An object's own `toJSON` knows what it keeps in private fields, which no walk can see. @param {any} object */
function walkFields(object) {
  if (typeof object.toJSON !== "function") return walkKeys(object);
  walked.isNewerForm = true;
  const json = object.toJSON("");
  // As in JSON, what `toJSON` gives is not asked again.
  const isPlain = typeof json?.toJSON === "function" && objectPrototype.toString.call(json) === "[object Object]";
  return isPlain ? walkKeys(json) : walk(json);
}

/** Kinds are told by their tags, as a value may come from an iframe. @param {any} value */
function walkObject(value) {
  if (Array.isArray(value)) return walkList(value);
  if (getPrototypeOf(value) === objectPrototype) return walkFields(value);
  const tag = objectPrototype.toString.call(value).slice(8, -1);
  if (tag === "Map") return walkUnordered("$map", value);
  if (tag === "Set") return walkUnordered("$set", value);
  if (tag === "Date") return tagged("$date", String(value.getTime()));
  if (tag === "RegExp" || tag === "Error") return tagged("$text", String(value));
  if (tag === "ArrayBuffer") return walkList(new Uint8Array(value));
  if (tag === "DataView") return walkList(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
  if (ArrayBuffer.isView(value)) return walkList(/** @type {any} */ (value));
  if (tag === "Window" || tag.endsWith("Element") || tag.endsWith("Document")) return tagged("$host", tag);
  if (/^(XMLHttpRequest|WebSocket|EventSource)$/.test(tag)) walked.isNewerForm = true;
  if (tag.startsWith("DOM") && value.toJSON) return walkKeys(value.toJSON());
  return walkFields(value);
}

/** @param {unknown} value @returns {number} */
function walk(value) {
  if (++values > MAX_VALUES) throw new TooLarge(`it holds more than ${MAX_VALUES} values`);
  form = value;
  switch (typeof value) {
    case "number":
      if ((value | 0) === value) return mix(INTEGER, value);
      if (!Number.isFinite(value)) return tagged("$number", String(value));
      double[0] = value;
      return mix(mix(DOUBLE, halves[0]), halves[1]);
    case "string":
      values += value.length >> 4;
      if (values > MAX_VALUES) throw new TooLarge(`it holds more than ${MAX_VALUES * 16} characters`);
      if (building) form = value.toWellFormed();
      return mix(STRING, hashText(value));
    case "boolean":
      return mix(BOOLEAN, value ? 1 : 0);
    case "bigint":
      return tagged("$bigint", String(value));
    case "object": {
      if (value === null) return NULL;
      const cycle = ancestors.indexOf(value);
      if (cycle >= 0) return tagged("$cycle", ancestors.length - cycle);
      if (ancestors.push(value) > MAX_DEPTH) throw new TooLarge(`it is nested more than ${MAX_DEPTH} deep`);
      const hash = walkObject(value);
      ancestors.pop();
      return hash;
    }
    default:
      return tagged("$type", typeof value);
  }
}

/** @param {unknown} value @param {boolean} build */
function start(value, build) {
  // Setting a length is slow, and only a walk that threw leaves any.
  if (ancestors.length) ancestors.length = 0;
  values = 0;
  building = build;
  return walk(value);
}

/** @param {unknown} value */
export const digestOf = (value) => start(value, false);

/** @param {unknown} value @returns {unknown} Plain JSON. */
export function canonical(value) {
  start(value, true);
  return form;
}
