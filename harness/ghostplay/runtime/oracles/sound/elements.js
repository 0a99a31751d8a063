// The voices of audio and video elements.
import { clock } from "../../kernel/clock.js";
import { hold } from "../../kernel/loads.js";
import { afterCall, wrap, wrapConstructor } from "../../kernel/patch.js";
import { playbackOf, positionOf } from "../../sources/media/media.js";
import { ofUrl } from "./content.js";
import { gainFrom } from "./graph.js";
import { addVoice } from "./voices.js";

/**
 * @import { Realm } from "../../kernel/boot.js"
 * @import { Content } from "./content.js"
 * @import { Hearing, Qualities } from "./voices.js"
 * @typedef {object} Play
 * @property {number} position  As of `heardAt`.
 * @property {number} [heardAt]
 * @property {number} [cue]  Where the game has told it to play from in this frame.
 * @property {boolean} [hasLooped]
 */

// A seek by fewer seconds than this goes unnoticed.
const SHORTEST_JUMP = 0.02;

/** Null while the file is being read. @type {Map<string, Content | null>} */
const contents = new Map();
/** @type {WeakMap<HTMLMediaElement, Play>} */
const plays = new WeakMap();
/** @type {WeakMap<HTMLMediaElement, AudioNode>} */
const routes = new WeakMap();

/** Read its file once, before this frame ends. @param {HTMLMediaElement} element */
function identify(element) {
  const { url } = playbackOf(element);
  if (!url || contents.has(url)) return;
  contents.set(url, null);
  hold(
    url.slice(0, 200),
    ofUrl(url).then((content) => contents.set(url, content)),
  );
}

/** @param {HTMLMediaElement} element @returns {Qualities} */
function qualitiesOf(element) {
  /** @type {Qualities} */
  const qualities = { rate: element.playbackRate };
  const node = routes.get(element);
  const gain = !node ? 1 : node.context.state === "running" ? Math.abs(gainFrom(node, qualities)) : 0;
  qualities.volume = element.muted ? 0 : element.volume * gain;
  return qualities;
}

/** @param {Realm} realm @param {HTMLMediaElement} element @param {Play} play @returns {Hearing} */
function hear(realm, element, play) {
  const { url, paused, failed, duration } = playbackOf(element);
  const [position, { cue, heardAt }] = [positionOf(element), play];
  const due = play.position + ((clock.now - (heardAt ?? clock.now)) / 1000) * element.playbackRate;
  const isWhole = position >= duration;
  const isOver = paused || failed || realm.closed;
  const end = isOver ? (isWhole && !play.hasLooped ? "ran out" : "cut") : undefined;
  if (end) plays.delete(element);
  // A short sound may have played from start to end since the last frame.
  if (Number.isNaN(duration) || (end && !(isWhole && Number(cue) < duration))) return { qualities: {}, end };
  const hasJumped = cue !== undefined && Math.abs(position - (element.loop ? due % duration : due)) > SHORTEST_JUMP;
  play.hasLooped = !hasJumped && (play.hasLooped || (element.loop && due >= duration));
  Object.assign(play, { position, heardAt: clock.now, cue: undefined });
  const qualities = qualitiesOf(element);
  if (play.hasLooped) qualities.loop = "0 s to the end";
  return { content: contents.get(url), qualities, position: cue ?? position, hasJumped, end };
}

/** @param {Realm} realm */
export function followElements(realm) {
  const { prototype } = realm.HTMLMediaElement;
  /** @param {HTMLMediaElement} element */
  const cue = (element) => {
    if (playbackOf(element).paused) return;
    if (!element.muted) identify(element);
    const play = plays.get(element) ?? { position: 0 };
    play.cue = positionOf(element);
    plays.set(element, play);
    addVoice(element, () => hear(realm, element, play));
  };
  afterCall(prototype, "play currentTime muted", cue);
  // The game may revoke the address long before it plays the sound.
  afterCall(
    prototype,
    "src",
    (/** @type {HTMLMediaElement} */ element) => playbackOf(element).url.startsWith("blob:") && identify(element),
  );
  /** @param {MediaElementAudioSourceNode} node */
  const route = (node) => {
    routes.set(node.mediaElement, node);
    return node;
  };
  wrapConstructor(realm, "MediaElementAudioSourceNode", (build, args) => route(build(args)));
  wrap(
    realm.AudioContext?.prototype,
    "createMediaElementSource",
    (native) =>
      /** @this {AudioContext} */
      function (element) {
        return route(native.call(this, element));
      },
  );
}
