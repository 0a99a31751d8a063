// The voices of Web Audio: buffers, oscillators and constant sources.
import { boot } from "../../kernel/boot.js";
import { hashText } from "../../kernel/hash.js";
import { afterCall, wrap, wrapConstructor } from "../../kernel/patch.js";
import { ofBuffer } from "./content.js";
import { gainFrom } from "./graph.js";
import { peek } from "./peek.js";
import { addVoice } from "./voices.js";

/**
 * @import { Realm } from "../../kernel/boot.js"
 * @import { Content } from "./content.js"
 * @import { Hearing, Qualities } from "./voices.js"
 * @typedef {AudioBufferSourceNode | OscillatorNode | ConstantSourceNode} Source
 * @typedef {object} Play  Times are the context's.
 * @property {() => Qualities} read
 * @property {number} start
 * @property {number} stop
 * @property {number} offset
 * @property {number} duration  The most that is to be played of the buffer.
 * @property {number} played  Seconds of the buffer, as of `heardAt`.
 * @property {number} [heardAt]
 * @property {number} rate  As of `heardAt`.
 * @property {Content | null} [content]
 * @property {string} [loop]  The part that it repeats, once it has begun to.
 */

const FRAME = 1 / boot.header.fps;
// Sums of times differ in their last bits.
const INSTANT = 1e-6;
// Decoders make a buffer a few samples longer or shorter.
const SLACK = 0.0007;
// A click may rise and fade between two frames, so a sound's first moments are looked at this often.
const ONSET_STEP = 0.002;

/** @type {WeakMap<AudioScheduledSourceNode, Play>} */
const plays = new WeakMap();
/** A digest of each periodic wave, and of the one that an oscillator has. @type {WeakMap<object, number>} */
const waves = new WeakMap();

/** @param {AudioParam} param @param {AudioParam} detune */
const detuned = ({ value }, { value: cents }) => (cents ? value * 2 ** (cents / 1200) : value);

/** Asking a node for its parameters is slow, so that is done once. @param {Source} node @returns {() => Qualities} */
function readerOf(node) {
  const level = "offset" in node ? node.offset : undefined;
  const name = "frequency" in node ? "frequency" : "rate";
  const pitch = "detune" in node && ["frequency" in node ? node.frequency : node.playbackRate, node.detune];
  return () => {
    /** @type {Qualities} */
    const qualities = {};
    qualities.volume = Math.abs(gainFrom(node, qualities) * (level?.value ?? 1));
    if (pitch) qualities[name] = detuned(pitch[0], pitch[1]);
    return qualities;
  };
}

/** As it starts, with its highest volume before the next frame. @param {Play} play @param {number} now */
function onsetOf({ start, stop, read }, now) {
  const qualities = peek(start + INSTANT - now, read);
  for (let time = start + ONSET_STEP; time < Math.min(stop, now + FRAME) - INSTANT; time += ONSET_STEP) {
    const volume = Number(peek(time - now, read).volume);
    if (!(Number(qualities.volume) >= volume)) qualities.volume = volume;
  }
  return qualities;
}

/** @param {Source} node @param {Play} play @returns {Content | null} */
function contentOf(node, play) {
  if ("frequency" in node) {
    const { type } = node;
    if (type === "custom") return { id: `${waves.get(node)}`, name: "a custom tone" };
    if (play.content?.id !== type) play.content = { id: type, name: `a ${type} tone` };
    return play.content;
  }
  if (!("buffer" in node)) return { id: "constant", name: "a constant signal" };
  if (play.content === undefined && node.buffer) play.content = ofBuffer(node.buffer);
  return play.content ?? null;
}

/** Move on through the buffer. @param {AudioBufferSourceNode} node @param {Play} play @param {number} time */
function advance({ buffer, loop, loopStart, loopEnd }, play, time) {
  const length = buffer?.duration ?? Infinity;
  play.played = Math.min(play.duration, play.played + (time - (play.heardAt ?? play.start)) * play.rate);
  const end = loop && loopEnd > loopStart ? Math.min(loopEnd, length) : length;
  const past = play.offset + play.played - end;
  if (loop && past > SLACK && end > loopStart) {
    play.offset -= Math.ceil(past / (end - loopStart)) * (end - loopStart);
    play.loop = `${+loopStart.toFixed(3)} s to ${end < length ? `${+end.toFixed(3)} s` : "the end"}`;
  }
  const left = length - play.offset - play.played;
  return { isOver: play.played >= play.duration || (!loop && left < SLACK), isWhole: left < FRAME && !play.loop };
}

/** @param {Realm} realm @param {Source} node @param {Play} play @returns {Hearing} */
function hear(realm, node, play) {
  const { state, currentTime: now } = node.context;
  if (state === "closed" || realm.closed || play.stop < play.start + INSTANT) return { qualities: {}, end: "cut" };
  if (state !== "running" || now < play.start - INSTANT) return { qualities: {} };
  const isFirst = play.heardAt === undefined;
  const { offset } = play;
  const qualities = isFirst ? onsetOf(play, now) : peek(INSTANT, play.read);
  const rate = Number(qualities.rate ?? 0);
  if (isFirst) play.rate = rate;
  const { isOver = false, isWhole = false } = "buffer" in node ? advance(node, play, Math.min(now, play.stop)) : {};
  play.heardAt = now;
  play.rate = rate;
  if (play.loop) qualities.loop = play.loop;
  const end = isOver || play.stop < now + INSTANT ? (isWhole ? "ran out" : "cut") : undefined;
  if (end && !isFirst) return { qualities: {}, end };
  return { content: contentOf(node, play), qualities, position: isFirst ? offset : play.offset + play.played, end };
}

/** @param {Realm} realm */
function followWaves(realm) {
  /** @param {PeriodicWave} wave @param {(Iterable<number> | undefined)[]} terms */
  const note = (wave, ...terms) => {
    waves.set(wave, hashText(terms.map((list) => Float32Array.from(list ?? [])).join(" ")) >>> 0);
    return wave;
  };
  /** @type {(node: OscillatorNode, args: [PeriodicWave]) => OscillatorNode} */
  const give = (node, [wave]) => {
    waves.set(node, waves.get(wave) ?? 0);
    return node;
  };
  wrap(
    realm.BaseAudioContext.prototype,
    "createPeriodicWave",
    (native) =>
      /** @this {BaseAudioContext} */
      function (...args) {
        return note(native.apply(this, args), args[0], args[1]);
      },
  );
  wrapConstructor(realm, "PeriodicWave", (build, args) => note(build(args), args[1]?.real, args[1]?.imag));
  wrapConstructor(realm, "OscillatorNode", (build, args) => give(build(args), [args[1]?.periodicWave]));
  afterCall(realm.OscillatorNode.prototype, "setPeriodicWave", give);
}

/** @param {Realm} realm */
export function followSources(realm) {
  /** @type {(node: AudioScheduledSourceNode, args: number[]) => void} */
  const start = (node, [when = 0, offset = 0, duration = Infinity]) => {
    if ("startRendering" in node.context) return;
    const now = peek(0, () => node.context.currentTime);
    const read = readerOf(/** @type {Source} */ (node));
    const play = { read, start: Math.max(when, now), stop: Infinity, offset: +offset, duration, played: 0, rate: 0 };
    plays.set(node, play);
    addVoice(node, () => hear(realm, /** @type {Source} */ (node), play));
  };
  /** @type {(node: AudioScheduledSourceNode, args: number[]) => void} */
  const stop = (node, [when = 0]) => {
    const [play, now] = [plays.get(node), peek(0, () => node.context.currentTime)];
    if (play && play.stop > now) play.stop = Math.max(when, now);
  };
  afterCall(realm.AudioScheduledSourceNode.prototype, "start", start);
  afterCall(realm.AudioBufferSourceNode.prototype, "start", start);
  afterCall(realm.AudioScheduledSourceNode.prototype, "stop", stop);
  followWaves(realm);
}
