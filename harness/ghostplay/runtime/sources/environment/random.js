// One seeded stream behind Math.random and crypto. The generator is sfc32.
import { boot } from "../../kernel/boot.js";
import { observer } from "../../kernel/clock.js";
import { pin, wrap } from "../../kernel/patch.js";
import { persistent } from "../../kernel/persistence.js";

const { seed } = boot.header;
export const stream = persistent("random", { calls: 0, words: Int32Array.of(0, seed, seed / 2 ** 32, 1) });
// A reload carries the words as JSON, which has no typed arrays.
const words = Int32Array.from(Object.values(stream.words));
stream.words = words;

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
// Near seeds give near streams until the words are stirred.
while (stream.calls === 0 && words[3] < 16) next();

function count() {
  if (!observer.reading) stream.calls++;
}

function random() {
  count();
  return ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53;
}

/** @param {Uint8Array} bytes */
function fill(bytes) {
  count();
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
