// Logs real input while recording, and keeps it from the game during a replay.
import { options, recording } from "../kernel/boot.js";
import { dom } from "../kernel/dom.js";
import { isHeld } from "../kernel/loads.js";
import { listen, override } from "../kernel/patch.js";
import { cause, isFromPlayer, isNested } from "./cause.js";
import { beforeInput, receivers } from "./deliver.js";
import { arrive, gate, log } from "./gate.js";
import { checkPress } from "./presses.js";
import { beforeScrollingInput } from "./scrolling.js";
import { logSelection } from "./selection.js";
import { nodeAt, pathOf, realmOf } from "./targets.js";

/**
 * @import { Realm } from "../kernel/boot.js"
 * @import { Entry, MouseEntry } from "../protocol.js"
 * @typedef {Pick<MouseEntry, "x" | "y" | "box">} Position
 * @typedef {Extract<Entry, {target?: string}>} DomEntry  One that is made from a DOM event.
 */

/**
 * @template {DomEntry} One
 * @typedef {object} Kind  One family of DOM events.
 * @property {One["type"][]} types
 * @property {(event: any, target: any) => Partial<One>} read  The fields that the trace keeps.
 * @property {(entry: One, target: any, realm: any) => Event | void} make  The same event again, not yet dispatched.
 * @property {(event: any, target: any) => boolean} [follows]  True for one that replaying another event causes.
 * @property {(entry: One, target: any) => unknown} [prepare]  Called before the game hears a real event.
 * @property {(entry: One, target: any) => One} [view]  The entry as it applies to today's layout.
 */

/** On an event, the entry that its fields are read from. Live and replayed events then answer alike. */
export const ENTRY = Symbol("entry");
/** @type {Map<string, {isQuiet: boolean, bubbles: boolean, cancelable: boolean}>} */
const traits = new Map();

/** @param {string} type */
function traitsOf(type) {
  let found = traits.get(type);
  if (!found) {
    const bubbles = !/^(mouse|pointer)(enter|leave)$/.test(type);
    const cancelable = bubbles && !/cancel$|capture$|^dragleave$|^dragend$/.test(type);
    found = { isQuiet: /move$|over$|out$|enter$|leave$/.test(type), bubbles, cancelable };
    traits.set(type, found);
  }
  return found;
}

/** News that may as well follow a real event, which so reaches the game untouched. @param {Entry} entry */
const mustComeFirst = ({ type }) => !/^(socket|response|gamepad|scroll|select|toggle)/.test(type);

export const capture = {
  /** Offered each real event first; true takes it from the game. @type {(event: any) => boolean} */
  intercept: () => false,
  /** Called for real input that a replay lets through. @type {(entry: DomEntry) => void} */
  onTrusted() {},
};

/** Answer some fields of an event class from the entry. @template One @param {{prototype: object} | undefined} Class @param {Record<string, (entry: One, event: any) => unknown>} fields */
export function answerFromEntry(Class, fields) {
  for (const [name, answer] of Object.entries(fields)) {
    override(
      Class?.prototype,
      name,
      (native) =>
        function () {
          return this[ENTRY] ? answer(this[ENTRY], this) : native?.call(this);
        },
    );
  }
}

/** @template {DomEntry} One @param {Kind<One>} kind @param {any} event @param {EventTarget} target */
const entryOf = (kind, event, target) =>
  /** @type {One} */ ({ type: event.type, target: pathOf(target), ...kind.read(event, target) });

/** @template {DomEntry} One @param {Kind<One>} kind @param {any} event */
export function hear(kind, event) {
  if (event[ENTRY] || (!event.isTrusted && !isFromPlayer())) return;
  if (capture.intercept(event)) return event.stopImmediatePropagation();
  const target = event.composedPath()[0];
  if (isNested() || kind.follows?.(event, target)) return;
  if (!recording && !options.trusted) return event.stopImmediatePropagation();
  if (recording) beforeScrollingInput(event);
  if (recording && (!gate.open || isHeld() || gate.waiting.some(mustComeFirst))) {
    event.stopImmediatePropagation();
    if (/^(click|submit|cancel)$/.test(event.type)) event.preventDefault();
    return arrive(entryOf(kind, event, target));
  }
  beforeInput();
  if (recording && event.type !== "input") logSelection(target);
  cause.latest = event;
  event[ENTRY] = entryOf(kind, event, target);
  kind.prepare?.(event[ENTRY], target);
  if (recording) log(event[ENTRY]);
  else capture.onTrusted(event[ENTRY]);
  if (!traitsOf(event.type).isQuiet) dom.version++;
}

/** @template {DomEntry} One @param {Kind<One>} kind @param {One & Position} entry */
function replayEvent(kind, entry) {
  const found = nodeAt(entry.target);
  const target = found ?? document.elementFromPoint(entry.x ?? 0, entry.y ?? 0) ?? document.documentElement;
  /** @type {One & Position} */
  const viewed = kind.view?.(found ? entry : { ...entry, box: undefined }, target) ?? entry;
  if (found) checkPress(entry, found, entry, /** @type {number[]} */ ([viewed.x, viewed.y]));
  /** @type {any} */
  const event = kind.make(viewed, target, realmOf(target));
  if (!traitsOf(entry.type).isQuiet) {
    dom.version++;
    dom.inputs++;
  }
  if (!event) return;
  event[ENTRY] = viewed;
  target.dispatchEvent(event);
}

/** @template {DomEntry} One @param {Realm} realm @param {Kind<One>} kind */
export function installKind(realm, kind) {
  listen(realm, kind.types, (event) => hear(kind, event));
  for (const type of kind.types)
    receivers.set(type, (entry) => replayEvent(kind, /** @type {One} */ (/** @type {DomEntry} */ (entry))));
}

const MODIFIERS = ["Alt", "Control", "Meta", "Shift", "CapsLock", "AltGraph"];

/** @param {any} event */
export function modifiersOf(event) {
  const flags = [event.altKey, event.ctrlKey, event.metaKey, event.shiftKey];
  const held = MODIFIERS.filter((name, at) => flags[at] ?? event.getModifierState?.(name));
  return held.length ? held : undefined;
}

/** What every input event is made with. @param {{type: string} & Pick<MouseEntry, "modifiers" | "detail">} entry @param {Realm} view */
export function commonInit({ type, modifiers, detail }, view) {
  const { bubbles, cancelable } = traitsOf(type);
  /** @type {Record<string, unknown>} */
  const init = { bubbles, cancelable, composed: bubbles, view, detail };
  if (modifiers) {
    const [altKey, ctrlKey, metaKey, shiftKey, modifierCapsLock, modifierAltGraph] = MODIFIERS.map((name) =>
      modifiers.includes(name),
    );
    Object.assign(init, { altKey, ctrlKey, metaKey, shiftKey, modifierCapsLock, modifierAltGraph });
  }
  return init;
}
