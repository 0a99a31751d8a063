// Folds drawing calls into the frame's digest.
import { noteEffect } from "../kernel/effects.js";
import { hashBytes, hashText, mix } from "../kernel/hash.js";

const LOGGED_CALLS = 1000;

export const calls = {
  hash: 0,
  count: 0,
  /** At a checkpoint, the calls in words. @type {string[] | null} */
  log: null,
  /** What the last call went to. @type {object | null} */
  target: null,
};

/** Hears what the digest leaves out, whether or not the call is painted. */
export const watcher = {
  /** The calls now go to another context, path or gradient. @type {(target: object) => void} */
  turned() {},
  /** An object is passed to a call, or set. @type {(object: object) => void} */
  used() {},
  /** A canvas has been given a size. @type {(canvas: object) => void} */
  resized() {},
};

/** @param {object} target */
export function noteTarget(target) {
  if (target === calls.target) return;
  calls.target = target;
  watcher.turned(target);
}

// Canvases compute in single precision, so finer differences cannot be seen.
const single = new Float32Array(1);
const isNotNumber = Number.isNaN;
const singleBits = new Int32Array(single.buffer);

/** Images, buffers and the like are known by their order of first use, which renaming a file does not change. */
const numbers = new WeakMap();
let numbered = 0;
/** A sprite sheet is used many times in a row. @type {object | null} */
let lastObject = null;
let lastNumber = 0;

/** @param {object} object @returns {number} */
export function numberOf(object) {
  let number = numbers.get(object);
  if (number === undefined) {
    number = ++numbered;
    numbers.set(object, number);
  }
  return number;
}

/** @param {any} value @returns {number} */
function hashObject(value) {
  if (value === lastObject) return lastNumber;
  if (ArrayBuffer.isView(value)) return hashBytes(value.buffer, value.byteOffset, value.byteLength);
  if (Array.isArray(value)) return value.reduce((hash, item) => mix(hash, hashValue(item)), 3);
  const known = numbers.get(value);
  if (known !== undefined) {
    lastObject = value;
    lastNumber = known;
    return known;
  }
  if (value instanceof ArrayBuffer) return hashBytes(value, 0, value.byteLength);
  if (value instanceof ImageData) return hashObject(value.data);
  if (typeof value.a === "number") return hashObject([value.a, value.b, value.c, value.d, value.e, value.f]);
  return numberOf(value);
}

/** Adding zero turns -0 into 0. A NaN's bits differ between processors. @param {number} value */
function hashNumber(value) {
  single[0] = value + 0;
  return isNotNumber(value) ? 1 : singleBits[0];
}

/** @param {any} value @returns {number} */
export function hashValue(value) {
  if (typeof value === "number") return hashNumber(value);
  if (typeof value === "string") return hashText(value);
  if (typeof value === "object" && value !== null) return hashObject(value);
  return value ? 2 : 0;
}

/** @param {any} value @returns {string} */
function describe(value) {
  if (typeof value === "string") return JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}...` : value);
  if (typeof value !== "object" || value === null) return String(value);
  if (value.length <= 16) return `[${Array.from(value, describe).join(", ")}]`;
  return `${Object.prototype.toString.call(value).slice(8, -1)}#${(hashObject(value) >>> 0).toString(36)}`;
}

/** @param {string} call */
function log(call) {
  calls.log?.push(call);
  noteEffect("drawing", String(calls.count));
}

/** @param {object} target @param {string} name @param {number} code  The name's hash. @param {ArrayLike<unknown>} args */
export function noteCall(target, name, code, args) {
  noteTarget(target);
  let hash = mix(calls.hash, code);
  for (let at = 0; at < args.length; at++) {
    const value = args[at];
    hash = mix(hash, typeof value === "number" ? hashNumber(value) : hashValue(value));
    if (typeof value === "object" && value) watcher.used(value);
  }
  calls.hash = hash;
  if (++calls.count <= LOGGED_CALLS && calls.log) log(`${name}(${Array.from(args, describe).join(", ")})`);
}

/** @param {object} target @param {string} name @param {number} code @param {unknown} value */
export function noteSetting(target, name, code, value) {
  noteTarget(target);
  if (typeof value === "object" && value) watcher.used(value);
  calls.hash = mix(mix(calls.hash, code), hashValue(value));
  if (++calls.count <= LOGGED_CALLS && calls.log) log(`${name} = ${describe(value)}`);
}
