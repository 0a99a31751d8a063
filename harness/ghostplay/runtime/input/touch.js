// Touch events. Desktop engines differ in which touch classes they have, so a replay makes its own.
import { boot } from "../kernel/boot.js";
import { addHandlers, listen, override, pin, wrap } from "../kernel/patch.js";
import { answerFromEntry, commonInit, ENTRY, hear, installKind, modifiersOf } from "./capture.js";
import { receivers } from "./deliver.js";
import { follows } from "./positions.js";
import { checkPress } from "./presses.js";
import { boxOf, nodeAt, pathOf, realmOf } from "./targets.js";

/**
 * @import { Realm } from "../kernel/boot.js"
 * @import { Touch as Point, TouchEntry } from "../protocol.js"
 */

/** Whether the engine knows attributes such as `ontouchstart`. */
let hasHandlers = false;
/** @type {TouchEntry["type"][]} */
const TYPES = ["touchstart", "touchmove", "touchend", "touchcancel"];
/** A touch keeps its first target, even one that has left the page. @type {Map<number, any>} */
const targets = new Map();
/** @typedef {{touch: {target: any, clientX: number, clientY: number}, recorded: Point, changed: boolean, down: boolean}} Finger */
/** @type {WeakMap<TouchEntry, Finger[]>} */
const built = new WeakMap();

/** @param {any} event @param {any} target @returns {Partial<TouchEntry>} */
function read(event, target) {
  const changed = new Set(Array.from(event.changedTouches, (/** @type {Touch} */ touch) => touch.identifier));
  const lifted = /end|cancel/.test(event.type) ? event.changedTouches : [];
  // Once removed, the target's events no longer pass the window.
  if (event.type === "touchstart" && !heard.has(target)) listen(target, TYPES, (later) => hear(kind, later));
  heard.add(target);
  return {
    modifiers: modifiersOf(event),
    touches: [...event.touches, ...lifted].map((touch) => ({
      id: touch.identifier,
      x: touch.clientX,
      y: touch.clientY,
      target: pathOf(touch.target),
      box: touch.target.isConnected ? boxOf(touch.target) : undefined,
      still: !changed.has(touch.identifier) || undefined,
    })),
  };
}
const heard = new WeakSet();

/** @param {TouchEntry} entry */
function touchesOf(entry) {
  let touches = built.get(entry);
  if (touches) return touches;
  touches = (entry.touches ?? []).map((point) => {
    const id = point.id ?? 0;
    const begins = entry.type === "touchstart" && !point.still;
    if (begins || !targets.has(id)) targets.set(id, nodeAt(point.target) ?? document.body);
    const target = targets.get(id);
    const [x, y] = follows(point, target);
    const { scrollX, scrollY } = realmOf(target);
    const fields = { clientX: x, clientY: y, screenX: x, screenY: y, pageX: x + scrollX, pageY: y + scrollY };
    const touch = { identifier: id, target, ...fields, radiusX: 1, radiusY: 1, rotationAngle: 0, force: 1 };
    return { touch, recorded: point, changed: !point.still, down: point.still || !/end|cancel/.test(entry.type) };
  });
  built.set(entry, touches);
  return touches;
}

/** @param {(point: Finger, event: {target: unknown}) => boolean} keep @returns {(entry: TouchEntry, event: {target: unknown}) => unknown} */
const listOf = (keep) => (entry, event) => {
  const list = touchesOf(entry)
    .filter((point) => keep(point, event))
    .map((point) => point.touch);
  pin(list, "item", (/** @type {number} */ at) => list[at] ?? null);
  return list;
};

/** @param {TouchEntry} entry */
function replayTouch(entry) {
  const changed = touchesOf(entry).filter((point) => point.changed);
  const named = nodeAt(entry.target);
  const target = changed.find(({ touch }) => touch.target === named) ? named : changed[0]?.touch.target;
  if (!target) return;
  for (const { touch, recorded } of changed)
    if (touch.target === named) checkPress(entry, named, recorded, [touch.clientX, touch.clientY]);
  const realm = realmOf(target);
  const init = commonInit(entry, realm);
  /** @type {any} */
  const event = Object.setPrototypeOf(new realm.UIEvent(entry.type, init), realm.TouchEvent.prototype);
  for (const name of ["altKey", "ctrlKey", "metaKey", "shiftKey"]) pin(event, name, init[name] ?? false);
  for (const [name, list] of Object.entries(LISTS)) pin(event, name, list(entry, { target }));
  event[ENTRY] = entry;
  if (!hasHandlers) compileHandlers(target, `on${entry.type}`, realm);
  target.dispatchEvent(event);
}

/** @param {any} target @param {string} name @param {Realm} realm */
function compileHandlers(target, name, realm) {
  for (let node = target; node; node = node.parentElement) {
    if (node.hasAttribute?.(name)) node[name] ??= new realm.Function("event", node.getAttribute(name));
  }
}

const LISTS = {
  touches: listOf((point) => point.down),
  targetTouches: listOf((point, event) => point.down && point.touch.target === event.target),
  changedTouches: listOf((point) => point.changed),
};

/** @type {import("./capture.js").Kind<TouchEntry>} */
const kind = { types: TYPES, read, make() {}, prepare: touchesOf };

/** Games choose their controls by these signs, so each engine shows those of the recorded device. @param {any} realm */
function showSigns(realm) {
  const { touch } = boot.header;
  override(realm.Navigator.prototype, "maxTouchPoints", () => () => (touch ? 5 : 0));
  realm.TouchEvent ??= class TouchEvent extends realm.UIEvent {};
  realm.Touch ??= class Touch {};
  wrap(
    realm.Document.prototype,
    "createEvent",
    (native) =>
      function (name) {
        if (!/^touchevent$/i.test(name)) return native.call(this, name);
        if (!touch) throw new DOMException("Touch events are not supported.", "NotSupportedError");
        return native.call(this, "UIEvent");
      },
  );
  hasHandlers = "ontouchstart" in realm.HTMLElement.prototype;
  for (const owner of [realm, realm.Document.prototype, realm.HTMLElement.prototype]) {
    for (const type of TYPES) {
      if (!touch) delete owner[`on${type}`];
      else if (!(`on${type}` in owner)) addHandlers(owner, [type]);
    }
  }
}

/** @param {Realm} realm */
export function installTouch(realm) {
  showSigns(realm);
  installKind(realm, kind);
  answerFromEntry(realm.TouchEvent, LISTS);
  for (const type of TYPES) receivers.set(type, replayTouch);
}
