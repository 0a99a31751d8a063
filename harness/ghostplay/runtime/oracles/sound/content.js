// Knows a sound by its content, and names it by its file. Decoders differ, so a file counts by its encoded bytes.
import { hashBytes, hashText, mix } from "../../kernel/hash.js";
import { afterCall, wrap } from "../../kernel/patch.js";
import { real } from "../../kernel/real.js";
import { addressOf, isOwn, mayBeApi } from "../../sources/network/addresses.js";
import { network } from "../../sources/network/requests.js";
import { audibleParts } from "./tags.js";

/** @typedef {{id: string, name: string}} Content */

const GLANCE_BYTES = 256;
// A game may write into a buffer between two plays. Only a longer one than this is too dear to read each time.
const REREAD_SAMPLES = 1 << 17;
const OUTLINE_PARTS = 8;

/** The address of each answer that the game has fetched, by a glance at it. @type {Map<number, string>} */
const addresses = new Map();
/** @type {WeakMap<AudioBuffer, Content>} */
const decoded = new WeakMap();
/** @type {WeakMap<AudioBuffer, Content | null>} */
const generated = new WeakMap();
/** @type {WeakSet<AudioBuffer>} */
const rendered = new WeakSet();

/** @param {number} hash */
const idOf = (hash) => (hash >>> 0).toString(36);

/** Most answers are no sounds, so they are not hashed whole. @param {ArrayBuffer} bytes */
function glance(bytes) {
  const size = Math.min(GLANCE_BYTES, bytes.byteLength >> 1);
  return mix(mix(bytes.byteLength, hashBytes(bytes, 0, size)), hashBytes(bytes, bytes.byteLength >> 1, size));
}

/** @param {ArrayBuffer} bytes @param {string} [address] @returns {Content} */
function ofBytes(bytes, address = addresses.get(glance(bytes))) {
  const hash = audibleParts(bytes).reduce((sum, [start, length]) => mix(sum, hashBytes(bytes, start, length)), 0);
  return { id: idOf(hash), name: address?.replace(/^\//, "") ?? "an embedded sound" };
}

/** A replay does not load an element's file. What may be a stream or a call is known by its address alone. @param {string} url */
export async function ofUrl(url) {
  const address = url.startsWith("http") ? addressOf(url) : undefined;
  if (!address || (isOwn(address) && !mayBeApi("GET", address))) {
    try {
      return ofBytes(await real.responseBytes.call(await real.fetch(url)), address);
    } catch {
      // The element fails too, or it plays something other than a file.
    }
  }
  return { id: idOf(hashText(address ?? "")), name: address?.replace(/^\//, "") ?? "a stream" };
}

/** Offline rendering differs in its last bits from run to run, so only loudness and brightness count. @param {Float32Array} samples */
function outline(samples) {
  const sums = new Float64Array(2 * OUTLINE_PARTS);
  for (let at = 1; at < samples.length; at++) {
    const part = 2 * Math.floor((at * OUTLINE_PARTS) / samples.length);
    sums[part] += Math.abs(samples[at]);
    sums[part + 1] += Math.abs(samples[at] - samples[at - 1]);
  }
  return sums.reduce((hash, sum) => mix(hash, Math.round(8 * Math.log2(1 + sum))), samples.length);
}

/** @param {AudioBuffer} buffer @returns {Content | null} */
function ofSamples(buffer) {
  const channels = Array.from({ length: buffer.numberOfChannels }, (_, at) => buffer.getChannelData(at));
  if (!channels.some((samples) => samples.some(Boolean))) return null;
  const hashes = channels.map((samples) =>
    rendered.has(buffer) ? outline(samples) : hashBytes(samples.buffer, samples.byteOffset, samples.byteLength),
  );
  // The same samples in both ears are one channel.
  const id = idOf([...new Set(hashes)].reduce(mix, buffer.sampleRate));
  return { id, name: `a generated sound of ${+buffer.duration.toFixed(2)} s` };
}

/** @param {AudioBuffer} buffer @returns {Content | null} Null for silence. */
export function ofBuffer(buffer) {
  if (buffer.length <= 1) return null;
  const file = decoded.get(buffer);
  if (file) return file;
  if (buffer.length <= REREAD_SAMPLES || !generated.has(buffer)) generated.set(buffer, ofSamples(buffer));
  return generated.get(buffer) ?? null;
}

function noteAddresses() {
  const { send } = network;
  network.send = (request) => {
    const answered = send(request);
    if (!request.url.startsWith("http")) return answered;
    answered.then(
      ({ body }) => addresses.set(glance(body), addressOf(request.url)),
      () => {},
    );
    return answered;
  };
}

/** @param {import("../../kernel/boot.js").Realm} realm */
export function followContent(realm) {
  if (realm === self) noteAddresses();
  if (!realm.AudioContext) return;
  wrap(
    realm.BaseAudioContext.prototype,
    "decodeAudioData",
    (native) =>
      /** @this {BaseAudioContext} */
      function (bytes, ...callbacks) {
        // Decoding takes the bytes away.
        const content = bytes?.byteLength && !ArrayBuffer.isView(bytes) ? ofBytes(bytes) : undefined;
        // The game gets the derived promise, so that a rejection which it does not handle is still an error.
        const result = native.call(this, bytes, ...callbacks).then((/** @type {AudioBuffer} */ buffer) => {
          if (content) decoded.set(buffer, content);
          return buffer;
        });
        if (callbacks.some(Boolean)) result.catch(() => {});
        return result;
      },
  );
  afterCall(realm.OfflineAudioContext.prototype, "startRendering", (/** @type {OfflineAudioContext} */ context) =>
    real.listen.call(
      context,
      "complete",
      (event) => rendered.add(/** @type {OfflineAudioCompletionEvent} */ (event).renderedBuffer),
      true,
    ),
  );
  afterCall(realm.AudioBuffer.prototype, "getChannelData copyToChannel", (/** @type {AudioBuffer} */ buffer) =>
    generated.delete(buffer),
  );
}
