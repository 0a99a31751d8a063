// Keeps invented play to what a hand could do: a pointer hits whatever lies under it, and nothing that is hidden.

import { onBlocked, PRESSES } from "../input/presses.js";
import { isDisabled, isHidden } from "../input/reach.js";
import { boxOf, nodeAt, pathOf } from "../input/targets.js";
import { report, reportOnce } from "../kernel/link.js";
import { listen } from "../kernel/patch.js";
import { addStep } from "../kernel/phases.js";

/**
 * @import { Entry, MouseEntry, TouchEntry } from "../protocol.js"
 * @typedef {Pick<Entry, "type"> & Pick<MouseEntry, "target" | "x" | "y" | "box"> & Pick<TouchEntry, "touches">} Aimed
 */

/** The target of an invented event. `hunt/trial.py` replaces it with the one reported from here. */
const UNAIMED = ":point";

/** @type {Element | null} */
let pressed = null;
/** @type {Element | null} */
let dragged = null;
/** A browser drops only where the page has prevented this event's default. @type {Event | null} */
let lastDragOver = null;

/** @param {any} element @returns {Element | null} */
const draggableAround = (element) => element && (element.draggable ? element : draggableAround(element.parentElement));

/** @param {{x?: number, y?: number}} point @param {string} type @returns {Element | null} Null if no browser would send it. */
function targetOf(point, type) {
  let under = document.elementFromPoint(point.x ?? 0, point.y ?? 0) ?? document.documentElement;
  if (/(down|touchstart)$/.test(type)) pressed = under;
  if (type === "dragstart") [dragged, lastDragOver] = [draggableAround(pressed), null];
  if (/^drag(start|end)?$/.test(type)) return dragged;
  if (/^dr/.test(type) && (!dragged || (type === "drop" && !lastDragOver?.defaultPrevented))) return null;
  if (/^touch|cancel$|capture$/.test(type)) under = pressed ?? under;
  // A click goes to what holds both ends of the press.
  while (/click/.test(type) && pressed?.isConnected && !under.contains(pressed) && under.parentElement) {
    under = under.parentElement;
  }
  return under.closest(":disabled") ? null : under;
}

/** @param {Aimed} entry */
function aim(entry) {
  const point = entry.touches?.[0] ?? entry;
  const target = targetOf(point, entry.type);
  if (target) entry.target = Object.assign(point, { target: pathOf(target), box: boxOf(target) }).target;
  report("aimed", target ? [point.target ?? null, point.box ?? null] : [null, null]);
  return Boolean(target);
}

/** What a replay does not report as a blocked press: drags, and presses by a key or with no position. @param {Aimed} entry */
function isUnreachable({ type, target: path }) {
  if (type === "drop") return !lastDragOver?.defaultPrevented;
  if (type === "dragstart") return nodeAt(path)?.draggable === false;
  const target = PRESSES.includes(type) && nodeAt(path);
  return target && (isDisabled(target) || isHidden(target));
}

export function installAim() {
  listen(self, ["dragover"], (event) => {
    lastDragOver = event;
  });
  const noteUnreachable = () => reportOnce("traits", "pressed-the-unreachable");
  onBlocked.push(noteUnreachable);
  addStep("input", "aim", (/** @type {Aimed} */ entry) => {
    if (entry.target === UNAIMED) return aim(entry);
    if (isUnreachable(entry)) noteUnreachable();
    return true;
  });
}
