// The cross-check: the driver sends the trace's presses and moves as real input, and the browser derives the rest.
import { flush } from "../kernel/link.js";
import { waitFor } from "../kernel/loads.js";
import { listen } from "../kernel/patch.js";
import { real } from "../kernel/real.js";
import { capture } from "./capture.js";
import { receivers } from "./deliver.js";
import { follows } from "./positions.js";
import { nodeAt, realmOf } from "./targets.js";

/**
 * @import { Steps } from "../kernel/boot.js"
 * @import { Entry, InputAction, KeyEntry, MouseEntry } from "../protocol.js"
 * @import { Receiver } from "./deliver.js"
 * @typedef {Entry & Omit<MouseEntry, "type"> & Omit<KeyEntry, "type">} Input  A line of a pointer or of a key.
 */

const DERIVED = /^(mouse|pointer(?!lock)|touch)|capture$|click$|^(contextmenu|keypress)$/;
// These follow from keys, but also come from pop-ups, the clipboard and input methods, which no driver works.
/** @type {Entry["type"][]} */
const PERHAPS_DERIVED = ["beforeinput", "input", "change", "submit", "cancel", "paste", "copy", "cut"];
/** @type {Record<string, InputAction["kind"]>} */
const GESTURES = {
  pointermove: "move",
  pointerdown: "down",
  pointerup: "up",
  wheel: "wheel",
  keydown: "keydown",
  keyup: "keyup",
};
/** @type {Record<string, InputAction["kind"]>} */
const TOUCHES = { pointermove: "touchmove", pointerdown: "touchstart", pointerup: "touchend" };

/** The whole pixel that the mouse and each finger is on. A driver's mouse starts in the corner. @type {Map<unknown, string>} */
const pixels = new Map([["mouse", "0,0"]]);
/** Whether the last gesture was a move for which the engine sent nothing. */
let unheard = false;
let muted = false;
/** The real events that the last gesture caused, by type and target. @type {Set<string>} */
const caused = new Set();

/** @param {Input} entry */
function gestureOf(entry) {
  const target = nodeAt(entry.target) ?? document.body;
  let [x, y] = follows(entry, target);
  for (let view = realmOf(target); view !== self && view.frameElement; view = realmOf(view.frameElement)) {
    const { left, top } = view.frameElement.getBoundingClientRect();
    [x, y] = [x + left + view.frameElement.clientLeft, y + top + view.frameElement.clientTop];
  }
  const { type, key, code, pointer: finger, button = 0 } = entry;
  let kind = (entry.device === "touch" ? TOUCHES : GESTURES)[type];
  // A second button going down or up comes as a move.
  if (kind === "move" && entry.button !== undefined)
    kind = (entry.buttons ?? 0) & [1, 4, 2, 8, 16][button] ? "down" : "up";
  return {
    kind,
    x,
    y,
    key,
    code,
    finger,
    button,
    delta: /** @type {InputAction["delta"]} */ (entry.delta?.slice(0, 2)),
  };
}

/** Note where a gesture leaves its pointer, and say if it was on that pixel before. @param {ReturnType<typeof gestureOf>} gesture */
function staysOnPixel({ kind, x, y, finger }) {
  if (/^(key|wheel)/.test(kind)) return false;
  const [pointer, pixel] = [kind.startsWith("touch") ? finger : "mouse", `${Math.floor(x)},${Math.floor(y)}`];
  const stays = pixels.get(pointer) === pixel;
  pixels.set(pointer, pixel);
  return stays;
}

/** @param {Input} entry @param {Receiver} replay @returns {Steps} */
function* send(entry, replay) {
  const gesture = gestureOf(entry);
  // An engine may send nothing for a move within a pixel. The trace then gives its events.
  unheard = staysOnPixel(gesture) && gesture.kind.endsWith("move");
  caused.clear();
  // Chromium may send a finger's move after the driver has returned, so it is not asked for one that may not come.
  if (unheard && gesture.kind === "touchmove") return void replay(entry);
  const seen = new real.Promise((resolve) => {
    capture.onTrusted = ({ type, target }) => {
      caused.add(`${type} ${target}`);
      if (type !== entry.type) return;
      unheard = false;
      resolve(undefined);
    };
  });
  yield flush({ gesture, paused: true });
  if (unheard) replay(entry);
  else yield* waitFor(`the driver's ${entry.type}`, seen);
}

/** Drivers cannot work the browser's drag and drop, so its events come from the trace. Only the button is left to lift. @param {Input} entry @returns {Steps} */
function* endDrag(entry) {
  const gesture = gestureOf({ ...entry, type: "pointerup" });
  staysOnPixel(gesture);
  muted = true;
  yield flush({ gesture, paused: true });
  muted = false;
}

/** The trace says where the page was scrolled to. The browser would get there in its own time. @param {any} event */
function stopScrolling(event) {
  const isOnPage = event.target === document.body;
  const scrolls = event.type === "keypress" ? event.key === " " : /^(Arrow|Page|Home|End)/.test(event.key);
  if (event.isTrusted && (event.type === "wheel" || (isOnPage && scrolls))) event.preventDefault();
}

/** @param {Entry["type"]} type @param {(entry: Input, replay: Receiver) => Steps | void} receive */
function divert(type, receive) {
  const replay = /** @type {Receiver} */ (receivers.get(type));
  receivers.set(type, (entry) => receive(entry, replay));
}

export function installTrusted() {
  for (const type of receivers.keys()) {
    if (type in GESTURES) divert(type, send);
    else if (type.endsWith("move")) divert(type, (entry, replay) => (unheard ? replay(entry) : undefined));
    else if (DERIVED.test(type)) receivers.delete(type);
  }
  for (const type of PERHAPS_DERIVED)
    divert(type, (entry, replay) => (caused.delete(`${type} ${entry.target}`) ? undefined : replay(entry)));
  divert("dragend", (entry, replay) => replay(entry) ?? endDrag(entry));
  capture.intercept = (event) => {
    if (event.type === "dragstart") event.preventDefault();
    return muted || event.type === "dragstart";
  };
  // As the last listener, so that the game's own do not find the event cancelled.
  listen(self, ["wheel", "keydown", "keypress"], ({ type }) => {
    real.listen.call(self, type, stopScrolling, { once: true, passive: false });
  });
  real.listen.call(self, "wheel", () => {}, { passive: false });
}
