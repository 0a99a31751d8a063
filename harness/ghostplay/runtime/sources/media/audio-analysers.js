// An AnalyserNode hears the real sound, and only a recording plays any. So the trace keeps a coarse outline of what it
// gave, once for each frame that asks, and every run gives the game that outline.
import { clock } from "../../kernel/clock.js";
import { reportOnce } from "../../kernel/link.js";
import { wrap } from "../../kernel/patch.js";
import { reading } from "../../kernel/readings.js";

const POINTS = 32;

/** Low frequencies hold most of a spectrum's detail, so its points lie closer together there. @param {boolean} isSpectrum @param {number} length */
const placesIn = (isSpectrum, length) =>
  Array.from({ length: Math.min(POINTS, length) }, (_, at) => {
    const share = at / (POINTS - 1);
    return length <= POINTS ? at : at + Math.round((isSpectrum ? share * share : share) * (length - POINTS));
  });

/** @param {number[]} places @param {number[]} levels @param {number} length */
function spreadOver(places, levels, length) {
  let point = 0;
  return Array.from({ length }, (_, at) => {
    if (at > places[point + 1]) point++;
    const part = (at - places[point]) / (places[point + 1] - places[point]);
    return levels[point] + (levels[point + 1] - levels[point]) * part;
  });
}

/** @param {AnalyserNode} prototype @param {"Frequency" | "TimeDomain"} kind */
function tame(prototype, kind) {
  const isSpectrum = kind === "Frequency";
  const read = prototype[`getByte${kind}Data`];
  /** @type {WeakMap<AnalyserNode, {frame: number, levels: number[]}>} */
  const latest = new WeakMap();
  /** As bytes would have them. @param {AnalyserNode} node */
  function levelsOf(node) {
    const bytes = new Uint8Array(isSpectrum ? node.frequencyBinCount : node.fftSize);
    const known = latest.get(node);
    if (known?.frame === clock.frame && known.levels.length === bytes.length) return known.levels;
    reportOnce("traits", "newly-tamed");
    const places = placesIn(isSpectrum, bytes.length);
    const outline = reading(`analyser ${kind} ${bytes.length}`, () => {
      read.call(node, bytes);
      return places.map((place) => bytes[place]);
    });
    const levels = spreadOver(places, outline, bytes.length);
    latest.set(node, { frame: clock.frame, levels });
    return levels;
  }
  /** @type {Record<string, (level: number, node: AnalyserNode) => number>} */
  const units = {
    Byte: Math.round,
    Float: (level, { minDecibels: least, maxDecibels: most }) =>
      isSpectrum ? (level ? least + (level / 255) * (most - least) : -Infinity) : level / 128 - 1,
  };
  for (const [type, convert] of Object.entries(units)) {
    wrap(
      prototype,
      `get${type}${kind}Data`,
      (native) =>
        function (array) {
          if (!ArrayBuffer.isView(array) || "startRendering" in this.context) return native.call(this, array);
          const target = /** @type {Float32Array} */ (array);
          target.set(
            levelsOf(this)
              .slice(0, target.length)
              .map((level) => convert(level, this)),
          );
        },
    );
  }
}

/** @param {import("../../kernel/boot.js").Realm} realm */
export function installAnalysers(realm) {
  if (!realm.AnalyserNode) return;
  tame(realm.AnalyserNode.prototype, "Frequency");
  tame(realm.AnalyserNode.prototype, "TimeDomain");
}
