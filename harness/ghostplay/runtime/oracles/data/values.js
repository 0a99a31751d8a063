// Turns what a game sends or saves into an outline: JSON of a bounded size, with a digest in place of each large part.
import { hashBytes, hashText } from "../../kernel/hash.js";
import { wrapConstructor } from "../../kernel/patch.js";
import { real } from "../../kernel/real.js";
import { canonical, digestOf } from "../../state/canonical.js";

/** @import { Realm } from "../../kernel/boot.js" */

// How many members an outline may name at each depth.
const ROOM = 256;
const LONGEST_TEXT = 400;
const LARGEST_BLOB = 2 ** 23;
const { parse } = JSON;
const { host, port } = new URL(URL.canParse(self.origin) ? self.origin : "http://localhost");
const BLOB_URL = /blob:https?:\/\/[^/]+\/[\da-f-]{36}/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these tell bytes from text
const BINARY = /[\x00-\x08\x0e-\x1f]/;
const decoder = new TextDecoder("utf-8", { fatal: true });

/** @param {unknown} value */
export const tagOf = (value) => Object.prototype.toString.call(value).slice(8, -1);

/** Each run has a port and blob URLs of its own. @param {string} text */
export const portable = (text) =>
  text.includes(port)
    ? text.replace(BLOB_URL, "blob:").replaceAll(host, "localhost").replaceAll(encodeURIComponent(host), "localhost")
    : text;

/** The JSON that a text holds, or else the text. Socket.IO puts a number before its JSON. @param {string} text @returns {unknown} */
export function parsed(text) {
  const prefix = /^\s*(\d{0,9})[[{]/.exec(text)?.[1];
  if (prefix === undefined) return text;
  try {
    return prefix ? { [prefix]: parse(text.trimStart().slice(prefix.length)) } : parse(text);
  } catch {
    return text;
  }
}

/** A blob cannot be read at once, so its parts are kept as it is made. @type {WeakMap<object, (string | Uint8Array)[]>} */
const blobs = new WeakMap();

/** @param {unknown} value */
function bytesOf(value) {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return tagOf(value) === "ArrayBuffer" ? new Uint8Array(/** @type {ArrayBuffer} */ (value)) : undefined;
}

/** @param {Realm} realm */
export function followBlobs(realm) {
  for (const name of ["Blob", "File"]) {
    wrapConstructor(realm, name, (build, args) => {
      const blob = build(args);
      if (!Array.isArray(args[0]) || blob.size > LARGEST_BLOB) return blob;
      const parts = args[0].flatMap((part) =>
        typeof part === "string" ? part : (bytesOf(part)?.slice() ?? blobs.get(part) ?? null),
      );
      if (parts.every((part) => part !== null)) blobs.set(blob, parts);
      return blob;
    });
  }
}

/** @param {Blob} blob */
function bytesOfBlob(blob) {
  const parts = blobs.get(blob)?.map((part) => (typeof part === "string" ? new TextEncoder().encode(part) : part));
  if (!parts) return undefined;
  const bytes = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let done = 0;
  for (const part of parts) {
    bytes.set(part, done);
    done += part.length;
  }
  return bytes;
}

/** Bytes or a blob as text where they are text, and else as a digest. Any other value stays. @param {unknown} value */
export function decoded(value) {
  const blob = /^(Blob|File)$/.test(tagOf(value)) ? /** @type {Blob} */ (value) : undefined;
  const bytes = blob ? bytesOfBlob(blob) : bytesOf(value);
  if (!bytes) return blob ? { $bytes: blob.size } : value;
  try {
    const text = decoder.decode(bytes);
    if (!BINARY.test(text)) return text;
  } catch {
    // They are not UTF-8.
  }
  return { $bytes: bytes.length, $digest: hashBytes(bytes.buffer, bytes.byteOffset, bytes.length) >>> 0 };
}

/** A copy in JSON's terms of what can be cloned. Neither `toJSON` nor a getter of the game's is called. @param {unknown} value @param {unknown[]} ancestors @returns {unknown} */
export function plain(value, ancestors = []) {
  if (typeof value === "string") return portable(value);
  if (typeof value !== "object" || !value) return canonical(value);
  if (ancestors.includes(value)) return { $cycle: ancestors.length - ancestors.indexOf(value) };
  const content = decoded(value);
  if (content !== value) return typeof content === "string" ? portable(content) : content;
  const [tag, within] = [tagOf(value), [...ancestors, value]];
  if (Array.isArray(value)) return Array.from(value, (item) => plain(item, within));
  if (tag === "Map" || tag === "Set") {
    const members = Array.from(/** @type {Iterable<unknown>} */ (value), (member) => plain(member, within));
    return { [`$${tag.toLowerCase()}`]: members.sort((a, b) => digest(a) - digest(b)) };
  }
  if (tag !== "Object") return /^(Date|RegExp|Error)$/.test(tag) ? canonical(value) : { $type: tag };
  const members = Object.entries(Object.getOwnPropertyDescriptors(value)).filter(([, member]) => member.enumerable);
  return Object.fromEntries(members.map(([name, member]) => [name, plain(member.value, within)]));
}

/** @param {unknown} value */
function digest(value) {
  try {
    return digestOf(value) >>> 0;
  } catch {
    // It has too many values for one walk.
    return hashText(real.stringify(value)) >>> 0;
  }
}

/** @param {unknown} value @returns {value is Record<string, unknown>} */
export const hasMembers = (value) => typeof value === "object" && value !== null;

/**
 * The room is shared out by shape and not by size, so that one field's value has no effect on how another is told.
 * @param {unknown} given  Plain JSON. @returns {unknown}
 */
export function outline(given, room = ROOM) {
  const value = typeof given === "string" ? parsed(given) : given;
  if (typeof value === "string") return value.length > LONGEST_TEXT ? { $digest: digest(value) } : value.toWellFormed();
  if (!hasMembers(value)) return value;
  const members = Array.isArray(value) ? value : Object.values(value);
  if (members.length > room) return { $digest: digest(value) };
  const share = Math.min(room - 1, room / (members.filter(hasMembers).length || 1));
  if (Array.isArray(value)) return value.map((item) => outline(item, share));
  /** @param {string} name */
  const member = (name) => (/port$/i.test(name) && String(value[name]) === port ? "port" : outline(value[name], share));
  const names = Object.keys(value).sort();
  return Object.fromEntries(names.map((name) => [name.toWellFormed(), member(name)]));
}
