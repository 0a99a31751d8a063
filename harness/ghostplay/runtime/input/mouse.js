// Mouse, pointer, wheel and drag events.
import { options, recording } from "../kernel/boot.js";
import { reportOnce } from "../kernel/link.js";
import { listen, pin, wrap } from "../kernel/patch.js";
import { answerFromEntry, commonInit, installKind, modifiersOf } from "./capture.js";
import { follows } from "./positions.js";
import { boxOf, nodeAt, pathOf } from "./targets.js";

/**
 * @import { OpenRealm, Realm } from "../kernel/boot.js"
 * @import { MouseEntry } from "../protocol.js"
 */

const PHASES = ["down", "move", "up", "over", "out", "enter", "leave"];
const CLICKS = ["click", "auxclick", "contextmenu"];
const POINTERS = [
  ...PHASES.map((phase) => `pointer${phase}`),
  "pointercancel",
  "gotpointercapture",
  "lostpointercapture",
];
const BUTTONLESS = new Set(POINTERS.filter((type) => !/(down|up)$/.test(type)));
const DRAGS = ["dragstart", "drag", "dragenter", "dragover", "dragleave", "drop", "dragend"];

/** Leave out what the reader assumes. @template T @param {T} value @param {T} usual */
const unless = (value, usual) => (value === usual ? undefined : value);
/** @param {number} x @param {number} y @returns {[number, number] | undefined} */
const pair = (x, y) => (x || y ? [x, y] : undefined);
/** @param {string} type */
const usualButton = (type) => (BUTTONLESS.has(type) ? -1 : 0);
/** @param {MouseEntry} entry */
const usualPressure = (entry) => (entry.buttons ? 0.5 : 0);

/** The position within the target, where no border or transform is in the way. @param {MouseEntry} entry @param {number} axis */
function usualOffset(entry, axis) {
  const offset = ((axis ? entry.y : entry.x) ?? 0) - (entry.box?.[axis] ?? 0);
  return POINTERS.includes(entry.type) ? offset : Math.round(offset);
}

/** The control whose label was just clicked. @type {unknown} */
let labelled = null;
/** What is being dragged in a replay. @type {DataTransfer | null} */
let dragged = null;

/** @param {any} event @param {any} target */
function read(event, target) {
  const { type } = event;
  /** @type {MouseEntry} */
  const entry = {
    type,
    x: event.clientX,
    y: event.clientY,
    box: boxOf(target),
    button: unless(event.button, usualButton(type)),
    buttons: unless(event.buttons, 0),
    detail: unless(event.detail, 0),
    modifiers: modifiersOf(event),
    movement: pair(event.movementX, event.movementY),
    related: event.relatedTarget ? pathOf(event.relatedTarget) : undefined,
    pointer: unless(event.pointerId, 1),
    device: unless(event.pointerType, "mouse"),
  };
  if (event.offsetX !== usualOffset(entry, 0) || event.offsetY !== usualOffset(entry, 1)) {
    entry.offset = [event.offsetX, event.offsetY];
  }
  if (POINTERS.includes(type)) {
    entry.secondary = unless(!event.isPrimary, false);
    entry.pressure = unless(event.pressure, usualPressure(entry));
  }
  if (type === "wheel") {
    // Firefox answers in lines if the mode is asked for first.
    entry.delta = [
      event.deltaX,
      event.deltaY,
      event.deltaZ,
      event.deltaMode,
      event.wheelDeltaX ?? 0,
      event.wheelDeltaY ?? 0,
    ];
  }
  const control = type === "click" ? target.closest?.("label")?.control : null;
  labelled = control === target ? null : control;
  if (DRAGS.includes(type)) entry.value = unless(event.dataTransfer?.dropEffect, "none");
  if (type === "drop" && event.dataTransfer?.files.length) reportOnce("untamed", "dropped files");
  return entry;
}

/** @param {MouseEntry} entry @param {any} _target @param {Realm} realm */
function make(entry, _target, realm) {
  const { type } = entry;
  const init = commonInit(entry, realm);
  init.clientX = entry.x;
  init.clientY = entry.y;
  init.button = entry.button ?? usualButton(type);
  init.buttons = entry.buttons;
  if (entry.related) init.relatedTarget = nodeAt(entry.related);
  if (type === "wheel") return new realm.WheelEvent(type, init);
  if (POINTERS.includes(type) || CLICKS.includes(type)) return new realm.PointerEvent(type, init);
  if (!DRAGS.includes(type)) return new realm.MouseEvent(type, init);
  if (type === "dragstart" || !dragged) {
    dragged = new realm.DataTransfer();
    // Outside a real drag, engines ignore what is assigned to this.
    pin(dragged, "effectAllowed", "uninitialized");
  }
  pin(dragged, "dropEffect", entry.value ?? "none");
  const event = new realm.DragEvent(type, init);
  pin(event, "dataTransfer", dragged);
  return event;
}

/** The corner that `layerX` counts from: that of the nearest positioned element. @param {any} target @param {Realm} realm */
function layerOf(target, realm) {
  let node = target?.nodeType === 1 ? target : null;
  while (node && realm.getComputedStyle(node).position === "static") node = node.parentElement;
  return (node && boxOf(node)) ?? [-realm.scrollX, -realm.scrollY];
}

/** Engines round positions differently, or drop them from events that a script makes. @param {OpenRealm} realm */
function answerFields(realm) {
  /** @type {Parameters<typeof answerFromEntry<MouseEntry>>[1]} */
  const fields = {
    which: (entry) =>
      /move|over|out|enter|leave|wheel/.test(entry.type) ? (entry.buttons ?? 0) & 1 : (entry.button ?? 0) + 1,
  };
  for (const [axis, name] of ["X", "Y"].entries()) {
    const key = /** @type {"x" | "y"} */ (name.toLowerCase());
    fields[key] = fields[`client${name}`] = fields[`screen${name}`] = (entry) => entry[key] ?? 0;
    fields[`page${name}`] = (entry) => (entry[key] ?? 0) + realm[`scroll${name}`];
    fields[`layer${name}`] = (entry, event) => Math.floor((entry[key] ?? 0) - layerOf(event.target, realm)[axis]);
    fields[`movement${name}`] = (entry) => entry.movement?.[axis] ?? 0;
    fields[`offset${name}`] = (entry) => entry.offset?.[axis] ?? usualOffset(entry, axis);
  }
  answerFromEntry(realm.MouseEvent, fields);
  answerFromEntry(realm.PointerEvent, {
    pointerId: (/** @type {MouseEntry} */ entry) => entry.pointer ?? 1,
    pointerType: (entry) => entry.device ?? "mouse",
    isPrimary: (entry) => !entry.secondary && POINTERS.includes(entry.type),
    pressure: (entry) => entry.pressure ?? usualPressure(entry),
    width: () => 1,
    height: () => 1,
  });
  const deltas = ["deltaX", "deltaY", "deltaZ", "deltaMode", "wheelDeltaX", "wheelDeltaY"];
  answerFromEntry(realm.WheelEvent, {
    ...Object.fromEntries(
      deltas.map((name, at) => [name, (/** @type {MouseEntry} */ entry) => entry.delta?.[at] ?? 0]),
    ),
    wheelDelta: (/** @type {MouseEntry} */ entry) => entry.delta?.[5] || entry.delta?.[4] || 0,
  });
  wrap(
    realm.PointerEvent.prototype,
    "getCoalescedEvents",
    () =>
      function () {
        return this.type === "pointermove" ? [this] : [];
      },
  );
  wrap(realm.PointerEvent.prototype, "getPredictedEvents", () => () => []);
}

/** Capture needs a real pointer. The trace already names the target that each event went to. @param {Realm} realm */
function tameCapture(realm) {
  /** @type {Map<number, Element>} */
  const captors = new Map();
  const { prototype } = realm.Element;
  for (const name of ["setPointerCapture", "releasePointerCapture"]) {
    wrap(
      prototype,
      name,
      (native) =>
        function (id) {
          if (name === "setPointerCapture") captors.set(id, this);
          else if (captors.get(id) === this) captors.delete(id);
          try {
            if (recording || options.trusted) native.call(this, id);
          } catch {
            // A press that had to wait its turn may be over by now.
          }
        },
    );
  }
  wrap(
    prototype,
    "hasPointerCapture",
    () =>
      function (id) {
        return captors.get(id) === this;
      },
  );
  listen(realm, ["lostpointercapture"], (event) => captors.delete(event.pointerId));
}

/** @param {Realm} realm */
export function installMouse(realm) {
  installKind(realm, {
    types: /** @type {MouseEntry["type"][]} */ ([
      ...PHASES.map((phase) => `mouse${phase}`),
      ...POINTERS,
      ...CLICKS,
      ...DRAGS,
      "dblclick",
      "wheel",
    ]),
    read,
    make,
    // A click on a label causes a second one on its control.
    follows(event, target) {
      const repeated = event.type === "click" && labelled === target;
      if (repeated) labelled = null;
      return repeated;
    },
    view(entry, target) {
      const [x, y] = follows(entry, target);
      if (x === entry.x && y === entry.y) return entry;
      return { ...entry, x, y, box: entry.box && boxOf(target) };
    },
  });
  answerFields(realm);
  tameCapture(realm);
}
