// Says what would keep a player's press from its target. Layouts differ between rows, so doubt counts as no obstacle.
import { boot, options } from "../kernel/boot.js";
import { hoverEffects } from "./hover.js";
import { pathOf, realmOf, shadowRoots } from "./targets.js";

/** How far from its recorded place a press may land, since fonts move edges. */
const SLACK = 8;
const GRID = [0.02, 0.25, 0.5, 0.75, 0.98];
const MOST_BOXES = 12;
const CONTROLS = "button, a[href], label, summary, [role=button]";
const hasOwnViewport = String(options.viewport ?? boot.header.viewport) === String(boot.header.viewport);

/** The elements that an event passes as it bubbles. @param {any} element @returns {Element[]} */
function lineage(element) {
  const found = [];
  for (let node = element; node; node = node.assignedSlot ?? node.parentNode ?? node.host)
    if (node.nodeType === 1) found.push(node);
  return found;
}

/** The innermost element at a spot. Firefox's shadow roots do not see what covers them. @param {any} root @param {number[]} spot @returns {Element | null} */
function elementAt(root, spot) {
  const hit = root.elementFromPoint(...spot);
  const inner = hit && (shadowRoots.get(hit) ?? hit.shadowRoot);
  return (inner && hit.getRootNode() === root && elementAt(inner, spot)) || hit;
}

/** Whether a press on `hit` does what one on `target` did. @param {Element | null} hit @param {any} target */
function servesAs(hit, target) {
  if (hit === target) return true;
  const control = target.closest(CONTROLS);
  // Text in a slot is given as the host.
  if (hit && hit === target.getRootNode().host && (target.localName === "slot" || target.querySelector("slot")))
    return true;
  return lineage(hit).some((/** @type {any} */ node) => node === target || node === control || node.control === target);
}

/** @param {number[]} one @param {number[]} other */
const distance = (one, other) => Math.max(Math.abs(one[0] - other[0]), Math.abs(one[1] - other[1]));
/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Spots in the visible boxes of the target and its first children, nearest first. @param {Element} target @param {number[]} point */
function spotsOn(target, point) {
  const { innerWidth, innerHeight } = realmOf(target);
  const parts = [target, ...[...target.querySelectorAll("*")].slice(0, MOST_BOXES)];
  const boxes = parts.flatMap((part) => [...part.getClientRects()]).slice(0, MOST_BOXES);
  const spots = boxes.flatMap((box) => {
    const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth) - 1];
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight) - 1];
    if (right < left || bottom < top) return [];
    const [x, y] = [clamp(point[0], left, right), clamp(point[1], top, bottom)];
    const steps = [0, -SLACK, SLACK];
    return [
      ...steps.flatMap((dx) => steps.map((dy) => [clamp(x + dx, left, right), clamp(y + dy, top, bottom)])),
      ...GRID.flatMap((across) => GRID.map((down) => [left + across * (right - left), top + down * (bottom - top)])),
    ];
  });
  return spots.sort((one, other) => distance(one, point) - distance(other, point));
}

/**
 * The nearest spot at which a press reaches the target, or else what covers it there.
 * @param {any} target @param {number[]} point @param {boolean} isAnywhere @returns {{spot?: number[], cover?: Element}}
 */
function search(target, point, isAnywhere) {
  /** @type {{cover: Element, at: number[]} | undefined} */
  let first;
  for (const spot of spotsOn(target, point)) {
    if (first && !isAnywhere && distance(spot, first.at) > SLACK) continue;
    const top = elementAt(target.ownerDocument, spot);
    if (servesAs(top, target)) return { spot };
    if (first || !top) continue;
    /** @type {Element[]} */
    const stack = target.getRootNode().elementsFromPoint(...spot);
    // A spot with no part of the target beneath it is beyond a rounded corner or a clip.
    if (stack.some((hit) => lineage(hit).includes(target))) first = { cover: top, at: spot };
  }
  return { cover: first?.cover };
}

/** Whether the target is out of sight in something that a player can scroll to it. @param {Element} target */
function isScrolledAway(target) {
  const [realm, box, { documentElement, body }] = [
    realmOf(target),
    target.getBoundingClientRect(),
    target.ownerDocument,
  ];
  for (const node of lineage(target)) {
    const isPage = node === documentElement;
    const style = realm.getComputedStyle(node);
    const { overflowX, overflowY } =
      isPage && style.overflow === "visible" ? realm.getComputedStyle(body ?? node) : style;
    const { left, top } = isPage ? { left: 0, top: 0 } : node.getBoundingClientRect();
    const [width, height] = isPage ? [realm.innerWidth, realm.innerHeight] : [node.clientWidth, node.clientHeight];
    const scrolls = isPage ? /auto|scroll|visible/ : /auto|scroll/;
    const isBeside = box.left >= left + width - 1 || (box.right <= left + 1 && box.right + node.scrollLeft > left);
    const isBeyond = box.top >= top + height - 1 || (box.bottom <= top + 1 && box.bottom + node.scrollTop > top);
    if (node !== target && ((isBeside && scrolls.test(overflowX)) || (isBeyond && scrolls.test(overflowY))))
      return true;
    if (style.position === "fixed") break;
  }
  return false;
}

/** Whether the cover is a bar that stays put, from under which a player can scroll the target. @param {Element} cover @param {Element} target */
function scrollsClear(cover, target) {
  const realm = realmOf(target);
  const staysPut = (/** @type {Element} */ node) => /fixed|sticky/.test(realm.getComputedStyle(node).position);
  const isBar = cover.getBoundingClientRect().height < realm.innerHeight / 2 && lineage(cover).some(staysPut);
  const isLong = target.ownerDocument.documentElement.scrollHeight > realm.innerHeight;
  return isBar && isLong && !lineage(target).some(staysPut);
}

/** @param {Element} target */
export const isHidden = (target) => target.checkVisibility?.({ visibilityProperty: true }) === false;

/** @param {Element} target */
export const isDisabled = (target) =>
  Boolean(target.closest?.("button, input, select, textarea")?.matches(":disabled"));

/** Why a target is beneath no spot at all. @param {Element} target @param {number[]} point */
function whyAbsent(target, point) {
  const { width, height } = target.getBoundingClientRect();
  if (isHidden(target)) return "is hidden";
  if (realmOf(target).getComputedStyle(target).pointerEvents === "none") return "has pointer-events: none";
  if (target.closest("[inert]")) return "is inert";
  const modal = target.ownerDocument.querySelector("dialog:modal");
  if (modal && !lineage(target).includes(modal)) return `is covered by ${pathOf(modal)}`;
  if (isScrolledAway(target)) return undefined;
  if (width && height && !spotsOn(target, point).length) return "is off the screen";
  // A thin shape may lie between the spots.
  return "ownerSVGElement" in target ? undefined : "is hidden";
}

/**
 * In another layout a player would have pressed elsewhere, so any spot on the target will do.
 * @param {Element} target @param {number[]} point @param {boolean} isSameLayout @returns {{spot?: number[], reason?: string}}
 */
function reachInDocument(target, point, isSameLayout) {
  const hit = elementAt(target.ownerDocument, point);
  // The page itself hears a press on anything in it, but for an iframe.
  if (/^(body|html)$/.test(target.localName))
    return hit?.localName === "iframe" && isSameLayout ? { reason: `is covered by ${pathOf(hit)}` } : { spot: point };
  if (servesAs(hit, target)) return { spot: point };
  const { spot, cover } = search(target, point, !isSameLayout);
  if (spot) return { spot };
  if (cover && !isSameLayout && scrollsClear(cover, target)) return {};
  const [effectOn, around] = [hoverEffects(), lineage(target)];
  const effects = around.map(effectOn);
  if (effects.includes("other")) return {};
  if (!cover) return effects.slice(1).includes("own") ? {} : { reason: whyAbsent(target, point) };
  if (lineage(cover).some((node) => !around.includes(node) && effectOn(node))) return {};
  if (effects.includes("own") && search(target, point, true).spot) return {};
  return { reason: `is covered by ${pathOf(cover)}` };
}

/**
 * What keeps a press from its target, as the rest of a sentence about that target.
 * @param {any} node @param {number[]} point  In the target's own window.
 * @param {number[]} [recorded]  Where the press was before it moved with its target. @returns {string | undefined}
 */
export function obstacleTo(node, point, recorded = point) {
  const target = node.nodeType === 1 ? node : (node.document ?? node).documentElement;
  // Pop-up lists and the areas of an image map are not laid out in the page.
  if (!target?.isConnected || target.closest("option, optgroup, area")) return undefined;
  const { pointerLockElement, fullscreenElement, documentElement } = target.ownerDocument;
  // A locked pointer has no position, and a replay does not stretch an element over the screen.
  if (pointerLockElement || (fullscreenElement && fullscreenElement !== documentElement)) return undefined;
  const { spot, reason } = reachInDocument(target, point, hasOwnViewport && distance(point, recorded) <= SLACK);
  const realm = realmOf(target);
  const frame = /** @type {HTMLElement | null} */ (realm === self ? null : realm.frameElement);
  if (!spot || !frame) return reason;
  const { left, top, width, height } = frame.getBoundingClientRect();
  return obstacleTo(frame, [
    left + ((frame.clientLeft + spot[0]) * width) / (frame.offsetWidth || 1),
    top + ((frame.clientTop + spot[1]) * height) / (frame.offsetHeight || 1),
  ]);
}
