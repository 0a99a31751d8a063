// CSS animations, transitions and Web Animations. Each is stopped when found, and moved by the virtual clock.

import { clock } from "../../kernel/clock.js";
import { dom } from "../../kernel/dom.js";
import { isFirefox } from "../../kernel/engine.js";
import { reportOnce, wasReported } from "../../kernel/link.js";
import { soon } from "../../kernel/loads.js";
import { listen, withhold } from "../../kernel/patch.js";
import { addStep } from "../../kernel/phases.js";
import { real } from "../../kernel/real.js";
import { silencer } from "../../kernel/silence.js";
import { CSS_EVENTS, ending, tidings } from "./animation-events.js";

/**
 * @import { Realm, Steps } from "../../kernel/boot.js"
 * @typedef {object} Progress
 * @property {boolean} isPlaying  As far as the game knows.
 * @property {number} time  The clock when it was last moved.
 * @property {number} position  Its `currentTime`, which engines keep at different precisions.
 * @property {string} phase
 * @property {number} iteration
 */

/** @type {any} */
const natives = Object.getOwnPropertyDescriptors(self.Animation?.prototype ?? {});

/** Those under way, in the order found. @type {Map<any, Progress>} */
export const running = new Map();
/** Those that the game has played or paused by script. */
export const commanded = new WeakSet();
const seen = new WeakSet();
const endings = silencer(["finish", "cancel", "remove"]);
let version = 0;
// Frame times are not exact in binary, and durations often fall right on one.
const SLACK_MS = 0.01;
// Firefox may round the times that it reports by this much.
const ROUNDING_MS = 1;
// Each step of a transition of these may start one on the element's children.
const INHERITED = /^(color|font|visibility|line-|letter-|word-|text-|fill|stroke|caret|--)/;
const NESTED = "transitions of an inherited style on elements within each other";

/** @param {Animation} animation */
function silence(animation) {
  seen.add(animation);
  endings.silence(animation);
}

/** Once the inner one has ended, Chromium starts the next at a time that depends on its real frames. @param {any} inner */
function noticeNesting({ transitionProperty, effect: { target } }) {
  if (wasReported("untamed", NESTED)) return;
  for (const { transitionProperty: property, effect } of running.keys()) {
    const isAround = property === transitionProperty && effect.target !== target && effect.target?.contains(target);
    if (isAround) return reportOnce("untamed", NESTED);
  }
}

/** Pause it, as only a paused animation is the same in every engine whatever real time passes. @param {any} animation */
export function take(animation) {
  // One that follows the scrolling has no clock.
  if (running.has(animation) || !animation.effect || !animation.timeline || "source" in animation.timeline) return;
  // One that a style sheet started may have run for a moment of real time.
  const isFresh = !seen.has(animation) && ("animationName" in animation || "transitionProperty" in animation);
  const { playState, currentTime } = animation;
  silence(animation);
  if (playState === "idle" || (playState === "finished" && !isFresh)) return;
  const position = isFresh ? 0 : currentTime;
  running.set(animation, { isPlaying: playState !== "paused", time: clock.now, position, phase: "idle", iteration: 0 });
  natives.pause.value.call(animation);
  // A seek completes the pause at once.
  natives.currentTime.set.call(animation, position);
  if (isFresh && INHERITED.test(animation.transitionProperty)) noticeNesting(animation);
  // Firefox may start a transition from where real time would have taken the one that it replaces, unless that one
  // has another timeline than the document's.
  if (isFresh && "transitionProperty" in animation && isFirefox) animation.timeline = new DocumentTimeline();
}

/** Once paused by a script, a CSS animation no longer obeys `animation-play-state` by itself. @param {any} animation */
function isPlayedByStyle({ effect: { target, pseudoElement }, animationName }) {
  const style = getComputedStyle(target, pseudoElement);
  const states = style.animationPlayState.split(", ");
  return states[style.animationName.split(", ").indexOf(animationName) % states.length] !== "paused";
}

function findNew() {
  // This also works out styles, and so fixes where a later transition starts: it is needed even with none in sight.
  if (version === dom.version - dom.rewordings) return;
  version = dom.version - dom.rewordings;
  for (const root of dom.roots) {
    // Events of CSS do not leave a shadow root.
    if (root.nodeType !== 9 && !seen.has(root)) withhold(root, CSS_EVENTS);
    seen.add(root);
    root.getAnimations().forEach(take);
  }
  for (const [animation, progress] of running) {
    if (animation.animationName && animation.effect?.target && !commanded.has(animation))
      progress.isPlaying = isPlayedByStyle(animation);
  }
}

/**
 * Work out where one animation is now, and list what the game must be told.
 * @param {any} animation @param {Progress} progress @param {(() => void)[]} moves  Gets what puts it there.
 * @returns {(() => unknown)[]}
 */
function advance(animation, progress, moves) {
  const { effect, playState } = animation;
  if (playState === "idle" || !effect) {
    release(animation);
    return [...tidings(animation, progress, "idle", 0), ending(animation, "cancel")];
  }
  const { delay, activeDuration, duration } = effect.getComputedTiming();
  const moved = progress.isPlaying ? (clock.now - progress.time) * animation.playbackRate : 0;
  progress.position += moved;
  const finished = isOver(animation, progress);
  const active = progress.position + SLACK_MS - delay;
  const phase = finished || active >= activeDuration ? "after" : active < 0 ? "before" : "active";
  const iteration = duration ? Math.floor(active / duration) : 0;
  const isNews = phase !== progress.phase || iteration !== progress.iteration;
  const calls = isNews ? tidings(animation, progress, phase, iteration) : [];
  Object.assign(progress, { time: clock.now, phase, iteration });
  if (finished) {
    moves.push(() => finish(animation));
    calls.push(ending(animation, "finish"));
  } else if (moved) moves.push(() => natives.currentTime.set.call(animation, progress.position));
  return calls;
}

/** @param {any} animation @param {Progress} progress */
function isOver({ playbackRate: rate, effect }, { isPlaying, position }) {
  if (!isPlaying || !rate) return false;
  return rate > 0 ? position >= effect.getComputedTiming().endTime - SLACK_MS : position <= SLACK_MS;
}

/** @param {Animation} animation */
function finish(animation) {
  running.delete(animation);
  natives.finish.value.call(animation);
}

/** @param {Animation} animation */
function release(animation) {
  const progress = running.get(animation);
  const isPlaying = animation.playState === "running";
  running.delete(animation);
  if (!progress || !isPlaying) return;
  natives.play.value.call(animation);
  natives.currentTime.set.call(animation, progress.position);
}

/**
 * Let the browser's own rules apply to something that the game does to an animation, and stop it again.
 * @param {any} animation @param {() => void} act @param {number} [sought]  The position that the game asked for.
 */
export function natively(animation, act, sought = animation.currentTime) {
  const before = running.get(animation);
  const [wasRunning, wasOver] = ["running", "finished"].map((state) => animation.playState === state);
  silence(animation);
  release(animation);
  try {
    act();
  } finally {
    take(animation);
    const progress = running.get(animation);
    if (progress) {
      const { phase = wasOver ? "after" : "idle", iteration = 0 } = before ?? {};
      const position = Math.abs(progress.position - sought) < ROUNDING_MS ? sought : progress.position;
      Object.assign(progress, { phase, iteration, position }, wasRunning && { time: before?.time ?? clock.now });
      if (isOver(animation, progress)) finish(animation);
    }
    if (animation.playState === "finished" && !wasOver) {
      const calls = before ? tidings(animation, before, "after", before.iteration) : [];
      for (const call of [...calls, ending(animation, "finish")]) soon(() => void call());
    }
  }
}

/** @returns {Steps} */
function* advanceAll() {
  /** @type {(() => void)[]} */
  const moves = [];
  // Reading one after moving another would make the browser work out styles again.
  const calls = [...running].flatMap(([animation, progress]) => advance(animation, progress, moves));
  if (moves.length && [...running.keys()].some(({ transitionProperty }) => INHERITED.test(transitionProperty)))
    version = 0;
  for (const move of moves) move();
  for (const call of calls) {
    call();
    yield;
  }
}

/** While a page loads the browser draws it in real time, and a short animation could end before any frame of ours. @param {Realm} realm */
function watchWhileLoading({ document, Animation }) {
  // Until its first paint Firefox moves animations but holds back frame callbacks. An animation's event keeps pace.
  const lookAtNextFrame = () => {
    const beat = new Animation(null, document.timeline);
    real.listen.call(beat, "finish", look);
    natives.finish.value.call(beat);
  };
  const look = () => {
    if (document.readyState === "complete" || !document.defaultView) return;
    document.getAnimations().forEach(take);
    lookAtNextFrame();
  };
  lookAtNextFrame();
  // Whether a change of class starts a transition must not depend on whether a real frame came before it.
  listen(document, ["readystatechange", "DOMContentLoaded"], () => document.getAnimations().forEach(take));
}

/** @param {Realm} realm */
export function installAnimations(realm) {
  withhold(realm, CSS_EVENTS, ({ type, elapsedTime }) => {
    if (type === "animationend" && !elapsedTime) reportOnce("untamed", "the events of a CSS animation that lasts 0 s");
  });
  endings.getAhead(realm.Animation.prototype);
  watchWhileLoading(realm);
  // These change which rules match, and no element.
  listen(realm, ["focusin", "focusout", "change", "resize", "hashchange"], () => dom.version++);
  if (realm !== self) return;
  addStep("freeze", "animations", findNew);
  addStep("paint", "animations", () => {
    findNew();
    return running.size ? advanceAll() : undefined;
  });
}
