// Moves a recorded position with its target, where today's layout has that elsewhere.
import { options } from "../kernel/boot.js";
import { dom } from "../kernel/dom.js";
import { reportOnce } from "../kernel/link.js";
import { boxOf, realmOf } from "./targets.js";

/** @import { MouseEntry } from "../protocol.js" */

/** @type {{target: any, version: number, recorded: number[], now: number[] | undefined}} */
let looked = { target: null, version: 0, recorded: [], now: undefined };
/** The elements whose text has changed since, with whether they are known not to move the target. @type {Map<Element, boolean>} */
const reworded = new Map();
const MOST_REWORDED = 32;

dom.edits.push(({ target }) => {
  const element = /** @type {Element | null} */ (target.nodeType === 1 ? target : target.parentElement);
  if (!looked.target || (element && reworded.has(element))) return;
  if (element && reworded.size < MOST_REWORDED) reworded.set(element, false);
  else looked.target = null;
});

/** Text that floats over the page, as a score does, moves nothing outside its own box. @param {Element} element @param {Node} target */
function floatsApart(element, target) {
  if (element.getRootNode() !== target.getRootNode()) return false;
  for (let box = element; !box.contains(target) && box.parentElement; box = box.parentElement) {
    const { position, display } = getComputedStyle(box);
    if (display !== "contents" && (position === "absolute" || position === "fixed")) return true;
  }
  return false;
}

/** @param {Node} target */
function textMayHaveMoved(target) {
  for (const [element, isApart] of reworded) {
    if (!isApart && !floatsApart(element, target)) return true;
    reworded.set(element, true);
  }
  return false;
}

/** Asking forces a layout. A target stays put while neither the page nor its recorded box changes. @param {any} target @param {number[]} recorded */
function boxNow(target, recorded) {
  const version = dom.version - dom.inputs - dom.rewordings;
  const isSame = looked.target === target && looked.version === version;
  if (!isSame || recorded.some((side, at) => side !== looked.recorded[at]) || textMayHaveMoved(target)) {
    looked = { target, version, recorded, now: boxOf(target) };
    reworded.clear();
  }
  return looked.now;
}

/** How far the last target had moved. A drag that leaves it keeps that offset, and so does all around a canvas. */
let shift = [0, 0];
let wasCanvas = false;
/** Engines round a layout differently, by up to this many pixels. That is no move. */
const ROUNDING = 1 / 16;
const PASSING = /(move|over|out|enter|leave)$/;

/** @param {number} axis @param {number} value @param {number[]} box  As recorded. @param {number[]} now */
function shiftAlong(axis, value, box, now) {
  const move = Math.max(Math.abs(now[axis] - box[axis]) || 0, Math.abs(now[axis + 2] - box[axis + 2]) || 0);
  if (move <= ROUNDING) {
    if (move) reportOnce("traits", "newly-tamed");
    return 0;
  }
  const stretch = box[axis + 2] && now[axis + 2] ? now[axis + 2] / box[axis + 2] : 1;
  return now[axis] - box[axis] + (value - box[axis]) * (stretch - 1);
}

/** At the window's edge or in its middle, on each axis. No font can have moved it there. @param {Element} canvas */
function isAnchored(canvas) {
  const [box, { innerWidth, innerHeight }] = [boxOf(canvas) ?? [], realmOf(canvas)];
  const isSet = (/** @type {number} */ room, /** @type {number} */ axis) =>
    box[axis + 2] > 0 && (!box[axis] || Math.abs(2 * box[axis] + box[axis + 2] - room) <= 1);
  return [innerWidth, innerHeight].every(isSet);
}

/**
 * Each engine's fonts put a menu or a label elsewhere, while the game behind it goes on aiming at its canvas. There
 * only a press that would miss its target moves.
 * @param {string | undefined} type @param {Element} target @param {number} x @param {number} y
 */
function staysWithCanvas(type, target, x, y) {
  const page = target.ownerDocument;
  if (!(wasCanvas || [...page.querySelectorAll("canvas")].some(isAnchored)) || !target.textContent?.trim())
    return false;
  if (PASSING.test(type ?? "") && !options.trusted) return true;
  return target.contains(/** @type {Document} */ (target.getRootNode()).elementFromPoint(x, y));
}

/**
 * A recorded position, moved with its target. A canvas of another size stretches it too.
 * @param {{type?: string} & Pick<MouseEntry, "buttons" | "x" | "y" | "box">} point @param {any} target
 */
export function follows({ type, buttons, x = 0, y = 0, box }, target) {
  const now = box && target.isConnected && boxNow(target, box);
  const isFresh = type === "pointerdown" || (type === "pointermove" && !buttons);
  if (isFresh && !wasCanvas) shift = [0, 0];
  if (box && now) {
    const own = [shiftAlong(0, x, box, now), shiftAlong(1, y, box, now)];
    if (now.length > 2) [shift, wasCanvas] = [own, true];
    else if (own[0] !== shift[0] || own[1] !== shift[1]) {
      if (staysWithCanvas(type, target, x + shift[0], y + shift[1])) reportOnce("traits", "newly-tamed");
      else [shift, wasCanvas] = [own, false];
    }
  }
  return [x + shift[0], y + shift[1]];
}
