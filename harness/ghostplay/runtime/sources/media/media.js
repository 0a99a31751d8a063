// Audio and video elements: their loading, time and events. Only a recording really plays.

import { options } from "../../kernel/boot.js";
import { after, clock } from "../../kernel/clock.js";
import { dom } from "../../kernel/dom.js";
import { reportOnce } from "../../kernel/link.js";
import { nextTask, whenDone } from "../../kernel/loads.js";
import { fire, withhold } from "../../kernel/patch.js";
import { isRecorded, reading } from "../../kernel/readings.js";
import { real } from "../../kernel/real.js";
import { addressOf } from "../network/addresses.js";

/**
 * @typedef {object} Playback
 * @property {string} url
 * @property {number} duration  NaN until loaded.
 * @property {boolean} failed
 * @property {boolean} paused
 * @property {number} position  Seconds, as of `since`.
 * @property {number} since
 * @property {{run: unknown} | null} timer
 * @property {string[]} owed  Events that the game has yet to get.
 */

const LOADED = ["loadstart", "durationchange", "loadedmetadata", "loadeddata", "progress", "canplay", "canplaythrough"];
const EVENTS = [
  ...LOADED,
  "abort",
  "emptied",
  "ended",
  "error",
  "pause",
  "play",
  "playing",
  "ratechange",
  "seeked",
  "seeking",
  "stalled",
  "suspend",
  "timeupdate",
  "volumechange",
  "waiting",
];
const UPDATE_MS = 250;
/** @type {any} */
const natives = Object.getOwnPropertyDescriptors(self.HTMLMediaElement?.prototype ?? {});

/** @type {WeakMap<object, Playback>} */
const playbacks = new WeakMap();
/** Each file's duration, or -1. @type {Map<string, Promise<number>>} */
const probes = new Map();

/** Games pick a format by engine, so a sound is known by its name alone. @param {string} url */
const keyOf = (url) =>
  `media ${url.startsWith("http") ? addressOf(url).replace(/\.\w+$/, "") : url.slice(0, 5) + url.length}`;

/** @param {string} url @returns {Promise<number>} */
function probe(url) {
  // With the duration in the trace it is enough that the file is still there.
  if (isRecorded(keyOf(url)) && url.startsWith(self.origin) && !options.compat)
    return real.fetch(url, { method: "HEAD" }).then(
      ({ ok }) => (ok ? 0 : -1),
      () => -1,
    );
  return new real.Promise((resolve) => {
    /** @type {any} */
    const element = document.createElement("video");
    element.preload = "metadata";
    element.onloadedmetadata = element.onerror = (/** @type {Event} */ { type }) => {
      resolve(type === "error" ? -1 : Math.min(natives.duration.get.call(element), 1e9));
      // A browser has only so many players.
      element.removeAttribute("src");
      natives.load.value.call(element);
    };
    natives.src.set.call(element, url);
  });
}

/** @param {string} url @returns {Playback} */
function unloaded(url) {
  return { url, duration: Number.NaN, failed: false, paused: true, position: 0, since: 0, timer: null, owed: [] };
}

/** @param {HTMLMediaElement} element @returns {Playback} */
export function playbackOf(element) {
  if (!playbacks.has(element)) {
    withhold(element, EVENTS);
    playbacks.set(element, unloaded(""));
  }
  return /** @type {Playback} */ (playbacks.get(element));
}

/** @param {HTMLMediaElement} element */
export function positionOf(element) {
  const { paused, position, since, duration } = playbackOf(element);
  if (paused || Number.isNaN(duration)) return position;
  const reached = position + ((clock.now - since) / 1000) * element.playbackRate;
  return element.loop && duration ? reached % duration : Math.min(reached, duration);
}

/** @param {HTMLMediaElement} element @param {string[]} types */
export function announce(element, ...types) {
  const { owed } = playbackOf(element);
  owed.push(...types);
  for (const _ of types) nextTask(() => owed.length && fire(element, String(owed.shift())));
}

/** Go on from `position`, and wait for the next update or the end. @param {HTMLMediaElement} element @param {number} position */
export function continueFrom(element, position) {
  const playback = Object.assign(playbackOf(element), { position, since: clock.now });
  if (playback.timer) playback.timer.run = null;
  if (playback.paused || Number.isNaN(playback.duration)) return;
  const left = element.loop ? Infinity : ((playback.duration - position) * 1000) / element.playbackRate;
  playback.timer = after(Math.max(0, Math.min(left, UPDATE_MS)), () => {
    playback.paused = left <= UPDATE_MS && !element.loop;
    continueFrom(element, playback.paused ? playback.duration : positionOf(element));
    announce(element, "timeupdate", ...(playback.paused ? ["pause", "ended"] : []));
  });
}

/** @param {HTMLMediaElement} element */
function sourceOf(element) {
  const playable = [...element.querySelectorAll("source")].find(({ type }) => !type || element.canPlayType(type));
  return element.getAttribute("src") ? element.src : (playable?.src ?? "");
}

/** @param {HTMLMediaElement} element */
export function load(element) {
  const url = sourceOf(element);
  const playback = { ...unloaded(url), timer: playbackOf(element).timer };
  playbacks.set(element, playback);
  continueFrom(element, 0);
  if (!url) return;
  if (element.localName === "video") reportOnce("untamed", "the picture of a video");
  if (element.controls) reportOnce("untamed", "the browser's own controls of a sound or a video");
  const probed = probes.get(url) ?? probe(url);
  probes.set(url, probed);
  let found = -1;
  const work = probed.then((seconds) => {
    found = seconds;
  });
  whenDone(url.slice(0, 200), work, function* () {
    if (playbackOf(element) !== playback) return;
    const duration = found < 0 ? -1 : reading(keyOf(url), () => [found])[0];
    playback.failed = duration < 0;
    if (playback.failed && options.compat)
      reportOnce("lacks", `a codec for ${url.startsWith("http") ? addressOf(url) : "an embedded file"}`);
    if (!playback.failed) playback.duration = duration;
    continueFrom(element, playback.position);
    const source = element.getAttribute("src") ? element : [...element.querySelectorAll("source")].at(-1);
    const loaded = playback.paused ? LOADED : LOADED.toSpliced(-1, 0, "playing");
    for (const type of [...playback.owed.splice(0), ...(playback.failed ? ["loadstart", "error"] : loaded)]) {
      if (playbackOf(element) !== playback) return;
      fire(type === "error" ? (source ?? element) : element, type);
      yield;
    }
    if (element.autoplay && !playback.failed) element.play();
  });
}

/** @param {any} given */
export function arrived(given) {
  const element = given.localName === "source" ? given.parentElement : given;
  if (!/^(audio|video)$/.test(element?.localName) || sourceOf(element) === playbackOf(element).url) return;
  load(element);
}

/** Show each video in the page where the virtual clock has it. */
export function seekVideos() {
  const videos = dom.roots.flatMap((root) => [...root.querySelectorAll("video")]).filter((video) => video.readyState);
  return real.Promise.all(
    videos.map((video) => {
      natives.pause.value.call(video);
      natives.currentTime.set.call(video, positionOf(video));
      return new real.Promise((resolve) => {
        const check = () => {
          const settled = natives.readyState.get.call(video) >= 2 && !natives.seeking.get.call(video);
          if (settled || natives.networkState.get.call(video) === 3 || natives.error.get.call(video))
            resolve(undefined);
          else real.setTimeout(check, 4);
        };
        check();
      });
    }),
  );
}
