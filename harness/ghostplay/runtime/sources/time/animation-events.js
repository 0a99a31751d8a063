// The events that an animation sends as `animations.js` moves it from phase to phase.

import { realmOf } from "../../input/targets.js";
import { clock, origin } from "../../kernel/clock.js";
import { fire } from "../../kernel/patch.js";

/** @import { Progress } from "./animations.js" */

export const CSS_EVENTS = [
  "animationstart",
  "animationiteration",
  "animationend",
  "animationcancel",
  "transitionrun",
  "transitionstart",
  "transitionend",
  "transitioncancel",
];

/** The CSS events for a move from one phase to the next. @param {Animation} animation @param {Progress} progress @param {string} phase @param {number} iteration */
function eventsOf(animation, { phase: was, iteration: before }, phase, iteration) {
  const kind = "animationName" in animation ? "animation" : "transitionProperty" in animation ? "transition" : null;
  if (!kind) return [];
  const steps = [];
  if (kind === "transition" && was === "idle") steps.push("run");
  if (((was === "idle" || was === "before") && phase === "after") || (was !== "active" && phase === "active"))
    steps.push("start");
  if (kind === "animation" && was === "active" && phase === "active" && iteration !== before) steps.push("iteration");
  if (phase === "after" && was !== "after") steps.push("end");
  if (phase === "idle" && was !== "idle" && was !== "after") steps.push("cancel");
  return steps.map((step) => kind + step);
}

/** The calls that tell the game of a move to `phase`. @param {any} animation @param {Progress} progress @param {string} phase @param {number} iteration */
export function tidings(animation, progress, phase, iteration) {
  const { effect, animationName, transitionProperty: propertyName } = animation;
  const types = effect?.target ? eventsOf(animation, progress, phase, iteration) : [];
  return types.map((type) => () => {
    const { activeDuration, duration } = effect.getComputedTiming();
    const elapsed = type.endsWith("end") ? activeDuration : type.endsWith("iteration") ? iteration * duration : 0;
    const realm = realmOf(effect.target);
    const fields = {
      bubbles: true,
      ...(animationName ? { animationName } : { propertyName }),
      elapsedTime: Math.round(elapsed) / 1000,
      pseudoElement: effect.pseudoElement ?? "",
    };
    return fire(effect.target, type, fields, animationName ? realm.AnimationEvent : realm.TransitionEvent);
  });
}

/** @param {Animation} animation @param {"finish" | "cancel"} type */
export const ending = (animation, type) => () =>
  fire(animation, type, { currentTime: animation.currentTime, timelineTime: clock.now - origin });
