// Estimates the memory that the game holds, by walking from the last value of each site. It needs no help from the
// engine, and does not see what only a closure holds.
import { clock } from "../kernel/clock.js";
import { report } from "../kernel/link.js";
import { addStep } from "../kernel/phases.js";
import { listeners, tallies } from "./tallies.js";

const WORD = 8;
const OBJECT = 32;
const NODE = 120;
const LEAST_BYTES = 1024;
const MOST_OBJECTS = 2_000_000;
// Deeper parts count towards the one above them.
const NAMED_DEPTH = 3;

/** @type {Map<number, unknown>} */
const values = new Map();

/** Its own size, and what it holds by name. No getter of the game's is called. @param {any} object @returns {[number, Iterable<[unknown, unknown]>]} */
function partsOf(object) {
  if (ArrayBuffer.isView(object)) return [OBJECT, [[null, object.buffer]]];
  const tag = Object.prototype.toString.call(object).slice(8, -1);
  /** @param {Iterable<unknown>} items @returns {[null, unknown][]} */
  const unnamed = (items) => Array.from(items, (item) => [null, item]);
  if (tag.endsWith("ArrayBuffer")) return [object.byteLength, []];
  if (tag === "Set") return [OBJECT, unnamed(object)];
  if (tag === "Array") {
    const items = Object.values(object);
    const held = items.filter((item) => typeof item !== "number");
    return [OBJECT + WORD * (items.length - held.length), unnamed(held)];
  }
  if (tag === "Map") return [OBJECT, unnamed([...object.keys(), ...object.values()])];
  if (/^(HTMLCanvasElement|OffscreenCanvas|ImageBitmap|ImageData)$/.test(tag))
    return [4 * object.width * object.height, []];
  if (tag === "AudioBuffer") return [4 * object.length * object.numberOfChannels, []];
  if (tag === "Blob") return [object.size, []];
  if (tag.endsWith("Element") || tag === "Text") return [NODE, unnamed(object.childNodes)];
  if (tag === "Window") return [0, []];
  return [OBJECT, Object.entries(Object.getOwnPropertyDescriptors(object)).map(([name, { value }]) => [name, value])];
}

/** Bytes by their path from the root. @param {unknown} root @param {Set<unknown>} seen */
function weigh(root, seen) {
  /** @type {Map<string, number>} */
  const sizes = new Map();
  /** @type {[unknown, string, number][]} */
  const pending = [[root, "", 0]];
  for (const [value, path, depth] of pending) {
    let size = typeof value === "string" ? value.length : 0;
    try {
      const [own, parts] = typeof value === "object" ? partsOf(value) : [0, []];
      size += own;
      for (const [name, part] of parts) {
        size += WORD + (typeof part === "string" ? part.length : 0);
        if (typeof part !== "object" || !part || seen.has(part) || seen.size > MOST_OBJECTS) continue;
        seen.add(part);
        const isNamed = depth < NAMED_DEPTH && typeof name === "string" && /^[A-Za-z_$][\w$]*$/.test(name);
        pending.push(isNamed ? [part, `${path}.${name}`, depth + 1] : [part, path, NAMED_DEPTH]);
      }
    } catch {
      // It is a revoked proxy, or another origin's.
    }
    sizes.set(path, (sizes.get(path) ?? 0) + size);
  }
  return sizes;
}

/** An object counts for the first site that gave it, and not for others that hold it. */
function reportWeights() {
  const [seen, weighed] = [new Set(values.values()), new Set()];
  for (const { site } of tallies) {
    const root = values.get(site);
    if (!root || weighed.has(root)) continue;
    weighed.add(root);
    const sizes = [...weigh(root, seen)].sort((one, other) => other[1] - one[1]);
    const bytes = sizes.reduce((sum, [, size]) => sum + size, 0);
    if (bytes >= LEAST_BYTES) report("weights", { frame: clock.frame, site, bytes, path: sizes[0][0] });
  }
}

/** @param {readonly number[]} frames */
export function installWeights(frames) {
  listeners.push(({ site }, _, value) => {
    if (typeof value === "object" || typeof value === "string") values.set(site, value);
  });
  addStep("observe", "inspection", () => frames.includes(clock.frame) && reportWeights());
}
