// <dialog>, <details> and popovers. The browser closes them for a real Escape only, and announces changes in its own time.
import { recording } from "../kernel/boot.js";
import { dom } from "../kernel/dom.js";
import { fire, withhold } from "../kernel/patch.js";
import { installKind } from "./capture.js";
import { receivers } from "./deliver.js";
import { arrive } from "./gate.js";
import { nodeAt, pathOf } from "./targets.js";

/** @import { CancelEntry, ToggleEntry } from "../protocol.js" */

/** A dialog may be gone from the page by the time that it hears of its closing. @type {WeakMap<object, any>} */
const liveTargets = new WeakMap();

/** @param {ToggleEntry} entry */
function announce(entry) {
  const { type, value: newState } = entry;
  const target = liveTargets.get(entry) ?? nodeAt(entry.target);
  if (!target) return;
  if (!recording && newState === "closed" && target.popover && target.matches(":popover-open")) target.hidePopover();
  dom.version++;
  fire(target, type, newState ? { newState, oldState: newState === "open" ? "closed" : "open" } : {});
}

/** @param {import("../kernel/boot.js").Realm} realm */
export function installWidgets(realm) {
  withhold(realm, ["close", "toggle"], ({ type, target, newState }) => {
    const entry = { type, target: pathOf(target), value: newState };
    liveTargets.set(entry, target);
    if (recording) arrive(entry);
  });
  receivers.set("close", announce).set("toggle", announce);
  installKind(realm, {
    types: ["cancel"],
    read: (event) => ({ detail: event.cancelable ? 1 : undefined }),
    make(/** @type {CancelEntry} */ { detail }, target) {
      if (fire(target, "cancel", { cancelable: Boolean(detail) }) && target.localName === "dialog") target.close();
    },
  });
}
