// What happens to the window: it is hidden or resized.
import { boot, recording } from "../kernel/boot.js";
import { clock } from "../kernel/clock.js";
import { dom } from "../kernel/dom.js";
import { flush } from "../kernel/link.js";
import { waitFor } from "../kernel/loads.js";
import { fire, listen, override, withhold } from "../kernel/patch.js";
import { persistent } from "../kernel/persistence.js";
import { addStep } from "../kernel/phases.js";
import { real } from "../kernel/real.js";
import { isFromPlayer } from "./cause.js";
import { receivers } from "./deliver.js";
import { arrive } from "./gate.js";
import { iframes, shownFrames } from "./targets.js";

/**
 * @import { Realm, Steps } from "../kernel/boot.js"
 * @import { ResizeEntry } from "../protocol.js"
 */

const logged = persistent("window", { hidden: false, size: String(boot.header.viewport) });

/** @param {boolean} hidden */
export function setHidden(hidden) {
  clock.hidden = hidden;
  for (const root of dom.roots) if (root.nodeType === 9) fire(root, "visibilitychange", { bubbles: true });
}

/** @param {Realm} realm */
function tameVisibility(realm) {
  const { prototype } = realm.Document;
  const isHidden = Object.getOwnPropertyDescriptor(prototype, "hidden")?.get;
  for (const name of ["hidden", "webkitHidden"])
    if (name in prototype) override(prototype, name, () => () => clock.hidden);
  override(prototype, "visibilityState", () => () => (clock.hidden ? "hidden" : "visible"));
  withhold(realm, ["visibilitychange", "webkitvisibilitychange", "freeze", "resume"]);
  if (realm !== self) return;
  receivers.set("visibilitychange", (entry) => setHidden(Boolean(entry.hidden)));
  if (!recording) return;
  /** @param {boolean} hidden */
  const note = (hidden) => {
    if (hidden !== logged.hidden) arrive({ type: "visibilitychange", hidden: hidden || undefined });
    logged.hidden = hidden;
  };
  let was = false;
  addStep("poll", "visibility", () => {
    const hidden = isHidden?.call(document);
    if (hidden !== was) note(hidden);
    was = hidden;
  });
  // A script hides the page by redefining `document.hidden` or `visibilityState`, and sending the event itself.
  listen(realm, ["visibilitychange"], (event) => {
    if (!isFromPlayer()) return;
    event.stopImmediatePropagation();
    note(Object.hasOwn(document, "hidden") ? document.hidden : document.visibilityState === "hidden");
  });
}

/** @param {number[]} size */
function reaches([width, height]) {
  return new real.Promise((resolve) => {
    const check = () => (measure() === `${width},${height}` ? resolve(undefined) : real.setTimeout(check, 2));
    check();
  });
}

const sizes = ["innerWidth", "innerHeight"].map((name) => Object.getOwnPropertyDescriptor(self, name)?.get);
const measure = () => String(sizes.map((get) => get?.call(self)));
/** The size as the game has been told it; a window changes before its event comes. @type {number[] | null} */
let told = null;

/** @param {ResizeEntry} entry @returns {Steps} */
function* resize({ values: size }) {
  if (!recording) {
    yield flush({ resize: size, paused: true });
    yield* waitFor("the window's new size", reaches(size));
  }
  told = size;
  // A take-over must not log it again. While recording, a newer size may be logged already.
  if (!recording) logged.size = String(size);
  dom.version++;
  fire(self, "resize");
  if (self.visualViewport) fire(self.visualViewport, "resize");
}

/** The size that each iframe was last told. @type {WeakMap<Realm, string>} */
const frameSizes = new WeakMap();
let checked = 0;

/** @returns {Steps} */
function* resizeFrames() {
  checked = dom.version;
  for (const realm of shownFrames()) {
    const size = `${realm.innerWidth},${realm.innerHeight}`;
    if (size === frameSizes.get(realm)) continue;
    frameSizes.set(realm, size);
    fire(realm, "resize");
    yield;
  }
}
addStep("paint", "iframe sizes", () => (iframes.size && checked !== dom.version ? resizeFrames() : undefined));

/** @param {Realm} realm */
function tameSize(realm) {
  withhold(realm, ["resize", "orientationchange"]);
  if (realm.visualViewport) withhold(realm.visualViewport, ["resize", "scroll"]);
  if (realm !== self) return void frameSizes.set(realm, `${realm.innerWidth},${realm.innerHeight}`);
  receivers.set("resize", resize);
  if (!recording) return;
  told = logged.size.split(",").map(Number);
  override(realm, "innerWidth", () => () => told?.[0]);
  override(realm, "innerHeight", () => () => told?.[1]);
  addStep("poll", "window size", () => {
    const size = measure();
    if (size !== logged.size)
      arrive({ type: "resize", values: /** @type {[number, number]} */ (size.split(",").map(Number)) });
    logged.size = size;
  });
}

/** @param {Realm} realm */
export function installWindow(realm) {
  tameVisibility(realm);
  tameSize(realm);
}
