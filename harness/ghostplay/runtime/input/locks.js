// Pointer lock and full screen. The browser grants them to a person only, so a replay takes its answers from the trace.
import { recording } from "../kernel/boot.js";
import { reportOnce } from "../kernel/link.js";
import { inTurn } from "../kernel/loads.js";
import { fire, override, pin, withhold, wrap } from "../kernel/patch.js";
import { real } from "../kernel/real.js";
import { receivers } from "./deliver.js";
import { arrive } from "./gate.js";
import { nodeAt, pathOf } from "./targets.js";

/** @import { LockEntry } from "../protocol.js" */

/** @param {import("../kernel/boot.js").Realm} realm @param {string} name  As it stands in the members' names. */
function tameLock(realm, name) {
  const property = `${name[0].toLowerCase()}${name.slice(1)}Element`;
  const [change, error] = /** @type {LockEntry["type"][]} */ (
    ["change", "error"].map((suffix) => name.toLowerCase() + suffix)
  );
  const holder = Object.getOwnPropertyDescriptor(realm.Document.prototype, property)?.get;
  withhold(realm, [change, error], ({ type }) => {
    const element = holder?.call(realm.document);
    if (recording) arrive({ type, target: pathOf(realm.document), related: element ? pathOf(element) : undefined });
  });
  override(
    realm.Document.prototype,
    property,
    () =>
      function () {
        return holders[name]?.ownerDocument === this ? holders[name] : null;
      },
  );
  for (const type of [change, error]) {
    receivers.set(type, (entry) => {
      const before = holders[name];
      holders[name] = entry.related ? nodeAt(entry.related) : null;
      const element = name === "Fullscreen" ? (holders[name] ?? before) : null;
      // A replay's window takes the size, but the element is not stretched over it.
      if (element && element !== element.ownerDocument.documentElement)
        reportOnce("untamed", "an element in full screen");
      fire(element ?? nodeAt(entry.target) ?? document, type, { bubbles: true });
    });
  }
  /** @param {Function} native @returns {import("../kernel/patch.js").Method} */
  const request = (native) =>
    function (...args) {
      if (recording) native.apply(this, args)?.catch(() => {});
      return inTurn(name, real.Promise.resolve());
    };
  wrap(realm.Element.prototype, `request${name}`, request);
  wrap(realm.Document.prototype, `exit${name}`, request);
  // Only the standard names are tamed, so the prefixed ones of each engine lead to them.
  const prefixed = new RegExp(`^(?:webkit|moz)(Request|Exit|Cancel)${name}$`, "i");
  for (const prototype of [realm.Element.prototype, realm.Document.prototype]) {
    for (const member of Object.getOwnPropertyNames(prototype)) {
      const [, verb] = prefixed.exec(member) ?? [];
      if (verb)
        pin(prototype, member, /** @type {any} */ (prototype)[verb === "Request" ? `request${name}` : `exit${name}`]);
    }
  }
}

/** @type {Record<string, Element | null>} */
const holders = {};

/** @param {import("../kernel/boot.js").Realm} realm */
export function installLocks(realm) {
  tameLock(realm, "PointerLock");
  tameLock(realm, "Fullscreen");
}
