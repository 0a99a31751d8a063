// One seeded stream behind Math.random and crypto. The generator is sfc32.

import { boot } from "../../kernel/boot.js";
import { observer } from "../../kernel/clock.js";
import { noteEffect } from "../../kernel/effects.js";
import { pin, wrap } from "../../kernel/patch.js";
import { persistent } from "../../kernel/persistence.js";

const { seed } = boot.header;
const isInspected = Boolean(boot.options.inspection);
/** Near seeds give near streams until the words are stirred, which takes the counter this far. */
const STIRRED = 16;
const STRIDE = 256;
/** Pairs of a draw's number and the position from which it reads, as `repair` writes them. */
const jumps = (!boot.worker && boot.readings.findLast((entry) => entry.type === "random")?.values) || [];

export const stream = persistent("random", { calls: 0, jump: 0, words: new Int32Array(4) });
// A reload carries the words as JSON, which has no typed arrays.
const words = Int32Array.from(Object.values(stream.words));
stream.words = words;
/** Hears of each draw before it is made, and how many words it takes. @type {{before?: (size: number) => void}} */
export const draws = {};

function next() {
  const a = words[0];
  const b = words[1];
  const c = words[2];
  const counter = words[3];
  const result = (a + b + counter) | 0;
  if (observer.reading) return result >>> 0;
  words[0] = b ^ (b >>> 9);
  words[1] = (c + (c << 3)) | 0;
  words[2] = (((c << 21) | (c >>> 11)) + result) | 0;
  words[3] = (counter + 1) | 0;
  return result >>> 0;
}

/** How many words into the stream the next draw begins. */
export const position = () => words[3] - STIRRED;

/** The generator at every `STRIDE`th step. */
const saved = [Int32Array.of(0, seed, seed / 2 ** 32, 1)];

/** @param {number} to */
export function seek(to) {
  words.set(saved[Math.min(Math.floor((to + STIRRED - 1) / STRIDE), saved.length - 1)]);
  while (position() < to) {
    next();
    if (words[3] === saved.length * STRIDE + 1) saved.push(words.slice());
  }
}
if (stream.calls === 0) seek(0);

/** @param {number} size */
function count(size) {
  if (observer.reading) return;
  if (stream.jump < jumps.length && jumps[stream.jump] === stream.calls) {
    seek(jumps[stream.jump + 1]);
    stream.jump += 2;
  }
  draws.before?.(size);
  if (isInspected) noteEffect("random", String(stream.calls));
  stream.calls++;
}

function random() {
  count(2);
  return ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53;
}

/** @param {Uint8Array} bytes */
function fill(bytes) {
  count(bytes.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = next() >>> 24;
  return bytes;
}

/** @param {import("../../kernel/boot.js").Realm} realm */
export function installRandom(realm) {
  wrap(realm.Math, "random", () => random);
  wrap(
    realm.Crypto.prototype,
    "getRandomValues",
    (native) =>
      function (array) {
        // The browser's own call throws for an array of the wrong kind or size.
        native.call(this, array);
        fill(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
        return array;
      },
  );
  pin(realm.Crypto.prototype, "randomUUID", () => {
    const bytes = fill(new Uint8Array(16));
    bytes[6] = (bytes[6] & 0x0f) | 0x40;
    bytes[8] = (bytes[8] & 0x3f) | 0x80;
    const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
    return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  });
}
