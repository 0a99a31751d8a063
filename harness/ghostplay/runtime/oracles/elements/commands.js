// What changes the look of elements and leaves no mark in the tree: controls, focus, scrolling, popovers, animations.
// Asking for a scroll position would force a layout, so the hash is of what was done, and not of where it led.
import { pathOf } from "../../input/targets.js";
import { dom } from "../../kernel/dom.js";
import { hashText, mix } from "../../kernel/hash.js";
import { afterCall, listen } from "../../kernel/patch.js";
import { real } from "../../kernel/real.js";
import { running } from "../../sources/time/animations.js";
import { hashSteady } from "./addresses.js";
import { changes, isInPage, prototypeIn } from "./changes.js";

const SCROLLS = "scroll scrollTo scrollBy scrollTop scrollLeft scrollIntoView scrollIntoViewIfNeeded";
const VALUES = "value valueAsNumber valueAsDate checked indeterminate selected selectedIndex stepUp stepDown reset";
const CARETS = "select setSelectionRange setRangeText selectionStart selectionEnd setCustomValidity";
const CONTROLS = ["Input", "TextArea", "Select", "Option", "Form"].map((kind) => `HTML${kind}Element`);
const ANIMATING = "play pause finish cancel reverse currentTime startTime playbackRate effect";
/** After these, any rule may match other elements. */
const RESTYLING = {
  HTMLElement: "showPopover hidePopover togglePopover",
  HTMLDialogElement: "show showModal close",
  HTMLSlotElement: "assign",
  CustomStateSet: "add delete clear",
  CustomElementRegistry: "define",
  Selection: "addRange removeAllRanges selectAllChildren setBaseAndExtent collapse extend empty",
};

let history = 0;
let [controlsHash, focusHash, version] = [0, 0, 0];
let areControlsStale = true;
/** @type {WeakMap<Element, number>} */
const controls = new WeakMap();
/** @type {WeakMap<Animation, number>} */
const animations = new WeakMap();
/** @type {Element[]} */
let focused = [];

/** Reads no getter of the game's, which might notice. @param {unknown} value @returns {string} */
function wordsFor(value) {
  if (typeof value === "function") return "";
  if (typeof value !== "object" || !value) return String(value);
  if ("nodeType" in value) return isInPage(/** @type {Node} */ (value)) ? pathOf(value) : "";
  const members = Object.entries(Object.getOwnPropertyDescriptors(value));
  return members
    .map(([name, member]) => (typeof member.value === "object" ? name : name + wordsFor(member.value)))
    .join();
}

/** @param {unknown} target @param {string} name @param {unknown[]} args */
function note(target, name, args) {
  const node = target && "nodeType" in Object(target) ? target : "";
  history = mix(history, hashSteady([node, name, ...args].map(wordsFor).join(" ")));
}

/** @type {typeof note} */
function restyled(target, name, args) {
  note(target, name, args);
  changes.everything = true;
}

/** @param {Animation} animation */
function animationHash(animation) {
  let hash = animations.get(animation);
  if (hash === undefined) {
    const effect = /** @type {KeyframeEffect | null} */ (animation.effect);
    const keyframes =
      "animationName" in animation && !changes.animations.has(animation)
        ? animation.animationName
        : effect?.getKeyframes();
    const parts = [wordsFor(effect?.target), effect?.pseudoElement, effect?.composite, effect?.getTiming(), keyframes];
    hash = hashSteady(real.stringify(parts));
    animations.set(animation, hash);
  }
  return hash;
}

/** The same markup may or may not restart an animation, depending on what was read in between. */
export function animationsHash() {
  if (!changes.animations.size && !running.size) return 0;
  for (const animation of changes.animations) {
    animations.delete(animation);
    history = mix(mix(history, animationHash(animation)), hashText(`${animation.playState} ${animation.playbackRate}`));
  }
  let sum = 0;
  for (const [animation, { position }] of running) {
    const isCancelled = changes.animations.has(animation) && animation.playState === "idle";
    if (!isCancelled) sum = (sum + mix(animationHash(animation), Math.round(position * 16))) | 0;
  }
  return sum;
}

function readControls() {
  areControlsStale = false;
  controlsHash = 0;
  for (const root of dom.roots.filter(isInPage)) {
    let hash = 0;
    for (const control of /** @type {NodeListOf<HTMLInputElement & HTMLOptionElement>} */ (
      root.querySelectorAll("input:not([type=hidden]),textarea,option")
    )) {
      const { value, checked, indeterminate, selected, selectionStart, selectionEnd, validity } = control;
      const state = hashSteady(
        [value, checked, indeterminate, selected, selectionStart, selectionEnd, validity?.valid].join(),
      );
      if (controls.get(control) !== state)
        changes.altered.add(control.form ?? control.closest("select") ?? control).add(control);
      controls.set(control, state);
      hash = mix(hash, state);
    }
    controlsHash = (controlsHash + hash) | 0;
  }
}

function readFocus() {
  const now = [];
  for (const root of dom.roots) {
    const element = root.activeElement;
    if (element && (root === document || isInPage(root))) now.push(element);
  }
  if (now.length === focused.length && now.every((element, at) => element === focused[at])) return;
  focused = now;
  focusHash = now.reduce((sum, element) => (sum + hashText(pathOf(element))) | 0, 0);
  changes.everything = true;
}

/** @param {Node} node */
const holdsControl = (node) =>
  node.nodeType === 1 &&
  (controls.has(/** @type {Element} */ (node)) || /** @type {Element} */ (node).querySelector("input,textarea,option"));

export function commandsHash() {
  if (version !== dom.version - dom.rewordings) readFocus();
  version = dom.version - dom.rewordings;
  if (areControlsStale || (changes.entered.size && [...changes.entered].some(holdsControl))) readControls();
  return mix(mix(history, controlsHash), focusHash);
}

/** @param {import("../../kernel/boot.js").Realm} realm */
export function watchCommands(realm) {
  const noteControl = () => {
    areControlsStale = true;
  };
  /** @typedef {(target: unknown, args: unknown[], result: unknown, name: string) => void} Heard */
  /** @type {Heard} */
  const noteScroll = (target, args, _, name) => {
    note(target, name, args);
    changes.scrolled = true;
  };
  /** @type {Heard} */
  const noteRestyling = (target, args, _, name) => restyled(target, name, args);
  /** @param {KeyframeEffect} effect */
  const noteEffect = (effect) => {
    for (const animation of [...running.keys(), ...(effect.target?.getAnimations({ subtree: true }) ?? [])])
      if (animation.effect === effect) changes.animations.add(animation);
  };
  for (const kind of CONTROLS) afterCall(prototypeIn(realm, kind), `${VALUES} ${CARETS}`, noteControl);
  for (const owner of [realm, realm.Element.prototype]) afterCall(owner, SCROLLS, noteScroll);
  for (const [kind, names] of Object.entries(RESTYLING)) afterCall(prototypeIn(realm, kind), names, noteRestyling);
  afterCall(realm.CSS, "registerProperty", noteRestyling);
  afterCall(Object.getPrototypeOf(realm.document.fonts), "add delete clear", noteRestyling);
  afterCall(realm.Animation.prototype, ANIMATING, (/** @type {Animation} */ animation) =>
    changes.animations.add(animation),
  );
  afterCall(realm.Element.prototype, "animate", (_, __, made) =>
    changes.animations.add(/** @type {Animation} */ (made)),
  );
  for (const { prototype } of [realm.AnimationEffect, realm.KeyframeEffect])
    afterCall(prototype, "updateTiming setKeyframes target composite", noteEffect);
  // An input has effects of the browser's own: a box is ticked, a popover opens, the page scrolls.
  listen(realm, ["input", "change", "click", "reset", "select", "keyup"], noteControl);
  listen(realm, ["scroll", "wheel", "keydown"], () => {
    changes.scrolled = true;
  });
  listen(realm, ["beforetoggle"], ({ target, newState }) => restyled(target, newState, []));
  listen(realm, ["hashchange"], () => restyled(null, realm.location.hash, []));
  listen(realm, ["resize", "fullscreenchange", "pointerlockchange"], () => {
    changes.everything = true;
  });
}
