// Follows Web Audio's wiring, to tell what becomes of a node's sound on its way to the speakers.
import { keepWith } from "../../kernel/handles.js";
import { afterCall, override } from "../../kernel/patch.js";

/**
 * @import { Qualities } from "./voices.js"
 * @typedef {AudioNode | AudioParam} Target
 */

/** The parameters that another sound can modulate. */
const MODULATED = /** @type {const} */ ([
  ["AudioBufferSourceNode", "playbackRate"],
  ["AudioBufferSourceNode", "detune"],
  ["BiquadFilterNode", "frequency"],
  ["DelayNode", "delayTime"],
  ["GainNode", "gain"],
  ["OscillatorNode", "frequency"],
  ["OscillatorNode", "detune"],
  ["StereoPannerNode", "pan"],
]);

/** What each node is connected to, and from which of its outputs. @type {WeakMap<AudioNode, Map<Target, number>>} */
const wires = new WeakMap();
/** @type {WeakMap<Target, {node: AudioNode, name: string}>} */
const owners = new WeakMap();
/** Most nodes are gain nodes, and asking one for its parameter is slow. @type {WeakMap<Target, AudioParam>} */
const gains = new WeakMap();
/** What `setPosition` was given, which parameters do not show in a replay. @type {WeakMap<object, number[]>} */
const positions = new WeakMap();

/** @param {Qualities} qualities @param {string} name @param {number} value */
function add(qualities, name, value) {
  if (value) qualities[name] = Number(qualities[name] ?? 0) + value;
}

/** Firefox's listener has no parameters. @param {PannerNode | AudioListener} thing */
const positionOf = (thing) =>
  positions.get(thing) ?? [thing.positionX, thing.positionY, thing.positionZ].map((param) => param?.value ?? 0);

/** @param {PannerNode} node @param {Qualities} qualities @returns {number} The gain that is left at its distance. */
function place(node, qualities) {
  const listener = positionOf(node.context.listener);
  const [x, y, z] = positionOf(node).map((value, axis) => value - listener[axis]);
  const distance = Math.sqrt(x * x + y * y + z * z);
  if (!distance) return 1;
  add(qualities, "pan", x / distance);
  const { distanceModel, refDistance: near, maxDistance: far, rolloffFactor: rolloff } = node;
  const beyond = Math.max(0, distance - near);
  if (distanceModel === "linear") return 1 - Math.min(1, rolloff) * Math.min(1, beyond / (far - near) || 0);
  return distanceModel === "inverse" ? near / (near + rolloff * beyond) : (1 + beyond / near) ** -rolloff;
}

/** @param {AudioNode} node @param {Qualities} qualities  Gets the node's effect. @returns {number} Its gain. */
function pass(node, qualities) {
  if ("getFrequencyResponse" in node && "Q" in node) {
    const { type, frequency, Q, gain } = /** @type {BiquadFilterNode} */ (node);
    const isBand = /shelf|peaking/.test(type);
    if (isBand && !gain.value) return 1;
    add(qualities, `${type} frequency`, frequency.value);
    add(qualities, isBand ? `${type} gain` : `${type} Q`, (isBand ? gain : Q).value);
  } else if ("panningModel" in node) return place(/** @type {PannerNode} */ (node), qualities);
  else if ("pan" in node) add(qualities, "pan", /** @type {StereoPannerNode} */ (node).pan.value);
  else if ("delayTime" in node) add(qualities, "delay", /** @type {DelayNode} */ (node).delayTime.value);
  else if ("knee" in node) add(qualities, "compression", /** @type {DynamicsCompressorNode} */ (node).ratio.value);
  else if ("oversample" in node) qualities.distortion = "on";
  else if ("normalize" in node) add(qualities, "reverb", /** @type {ConvolverNode} */ (node).buffer?.duration ?? 0);
  return 1;
}

/**
 * The gain from a node's output to the speakers, over all paths. A path that leads in a circle adds nothing.
 * @param {AudioNode} node @param {Qualities} qualities  Gets the effects on the way.
 * @param {Map<Target, number>} [known]
 */
export function gainFrom(node, qualities, known = new Map()) {
  let sum = 0;
  for (const target of wires.get(node)?.keys() ?? []) {
    if (!known.has(target)) {
      known.set(target, 0);
      known.set(target, gainInto(target, qualities, known));
    }
    sum += known.get(target) ?? 0;
  }
  return sum;
}

/** @param {Target} target @param {Qualities} qualities @param {Map<Target, number>} known @returns {number} */
function gainInto(target, qualities, known) {
  const gain = gains.get(target);
  if (gain || "context" in target) {
    const node = /** @type {AudioNode} */ (target);
    if (!gain && "maxChannelCount" in node) return 1;
    const onwards = gainFrom(node, qualities, known);
    return onwards && onwards * (gain ? gain.value : pass(node, qualities));
  }
  const owner = owners.get(target);
  if (!owner || !gainFrom(owner.node, {}, new Map(known))) return 0;
  qualities.modulates = owner.name;
  return 1;
}

/** @param {import("../../kernel/boot.js").Realm} realm */
export function followGraph(realm) {
  /** @type {(node: AudioNode, args: [Target, number?]) => void} */
  const connect = (node, [target, output = 0]) => {
    wires.set(node, (wires.get(node) ?? new Map()).set(target, output));
    if ("gain" in target && !("Q" in target)) gains.set(target, /** @type {GainNode} */ (target).gain);
  };
  /** @type {(node: AudioNode, args: [(Target | number)?]) => void} */
  const disconnect = (node, [which]) => {
    for (const [target, output] of wires.get(node) ?? [])
      if (which === undefined || which === target || which === output) wires.get(node)?.delete(target);
  };
  afterCall(realm.AudioNode.prototype, "connect", connect);
  afterCall(realm.AudioNode.prototype, "disconnect", disconnect);
  for (const { prototype } of [realm.PannerNode, realm.AudioListener]) {
    afterCall(prototype, "setPosition", (/** @type {PannerNode | AudioListener} */ thing, position) => {
      positions.set(thing, position.map(Number));
      if (!("context" in thing)) keepWith(realm, thing);
    });
  }
  for (const [kind, name] of MODULATED) {
    override(
      realm[kind].prototype,
      name,
      (native) =>
        /** @this {AudioNode} */
        function () {
          const param = native.call(this);
          if (!owners.has(param)) owners.set(param, { node: this, name });
          return param;
        },
    );
  }
}
