// Scrolling. A replayed wheel or key moves nothing, so the trace keeps where the person scrolled to.
import { recording } from "../kernel/boot.js";
import { dom } from "../kernel/dom.js";
import { fire, withhold } from "../kernel/patch.js";
import { addStep } from "../kernel/phases.js";
import { receivers } from "./deliver.js";
import { arrive, log } from "./gate.js";
import { nodeAt, pathOf } from "./targets.js";

/** What may be scrolled, and the position last logged for it. @type {Map<any, string>} */
const logged = new Map();

/** @param {any} target */
const scroller = (target) => target.scrollingElement ?? target;
/** @param {any} target */
const positionOf = (target) => ({ x: scroller(target).scrollLeft ?? 0, y: scroller(target).scrollTop ?? 0 });
/** @param {any} target */
const positionText = (target) => String(Object.values(positionOf(target)));

/** A page moves before its event comes. What the game can see meanwhile is logged as a `hidden` scroll. */
function logScrolling() {
  for (const [target, last] of logged) {
    if (!target.isConnected || !(target.ownerDocument ?? target).defaultView) logged.delete(target);
    else if (positionText(target) !== last) {
      logged.set(target, positionText(target));
      log({ type: "scroll", target: pathOf(target), ...positionOf(target), hidden: true });
      dom.version++;
    }
  }
}
addStep("poll", "scrolling", logScrolling);

/** Call before a real event is logged. The browser may have scrolled for it already. @param {Event} event */
export function beforeScrollingInput(event) {
  for (const node of /^(wheel|touch|pointercancel)/.test(event.type)
    ? /** @type {any[]} */ (event.composedPath())
    : []) {
    const isScrolled = (node.scrollTop || node.scrollLeft) && node !== node.ownerDocument.scrollingElement;
    if (isScrolled && !logged.has(node)) logged.set(node, "");
  }
  logScrolling();
}

receivers.set("scroll", (entry) => {
  const target = nodeAt(entry.target);
  if (!target) return;
  if (recording) logScrolling();
  else if ((entry.x ?? entry.y) !== undefined)
    scroller(target).scrollTo?.({ left: entry.x ?? 0, top: entry.y ?? 0, behavior: "instant" });
  dom.version++;
  if (!entry.hidden) fire(target, "scroll", { bubbles: target.nodeType === 9 });
});

/** @param {import("../kernel/boot.js").Realm} realm */
export function installScrolling(realm) {
  withhold(realm, ["scrollend"]);
  withhold(realm, ["scroll"], ({ target }) => {
    if (!recording) return;
    if (!logged.has(target)) logged.set(target, "");
    logScrolling();
    arrive({ type: "scroll", target: pathOf(target) });
  });
  if (recording) logged.set(realm.document, "0,0");
}
