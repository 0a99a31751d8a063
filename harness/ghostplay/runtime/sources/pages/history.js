// Moves within a page. A hash that the game sets is announced at the end of the frame. Going back or forward takes the
// browser real time, so it is input.

import { isNested } from "../../input/cause.js";
import { receivers } from "../../input/deliver.js";
import { arrive } from "../../input/gate.js";
import { iframes, shownFrames } from "../../input/targets.js";
import { boot, recording } from "../../kernel/boot.js";
import { soon } from "../../kernel/loads.js";
import { fire, override, withhold, wrap } from "../../kernel/patch.js";
import { persistent } from "../../kernel/persistence.js";
import { addStep } from "../../kernel/phases.js";
import { real } from "../../kernel/real.js";
import { here, standInFor } from "./navigation.js";

/** @import { Realm } from "../../kernel/boot.js" */

/** A browser's own count includes the pages of earlier runs. */
const entries = persistent("history", { length: 0 });
// A window's name outlives its pages too.
if (entries.length++ === 0 && !boot.worker) self.name = "";
/** The URL that each window was last known to have. @type {WeakMap<Realm, string>} */
const known = new WeakMap();
/** Where the page was before a move that waits to be delivered. @type {string | undefined} */
let cameFrom;

/** @param {string} one @param {string} other */
const differInHashAlone = (one, other) => one !== other && one.split("#")[0] === other.split("#")[0];

/** @param {Realm} realm @param {string} oldURL @param {string} newURL */
function announce(realm, oldURL, newURL) {
  fire(realm, "popstate", { state: realm.history.state });
  if (differInHashAlone(oldURL, newURL)) fire(realm, "hashchange", { oldURL, newURL });
}

/** @param {Realm} realm */
function notice(realm) {
  // `location` is slow to reach, since another origin may reach it too.
  const newURL = realm.document.URL;
  const oldURL = String(known.get(realm));
  if (oldURL === newURL) return;
  known.set(realm, newURL);
  if (!differInHashAlone(oldURL, newURL)) return;
  entries.length++;
  soon(() => announce(realm, oldURL, newURL));
}

addStep("paint", "history", () => {
  notice(self);
  if (iframes.size) for (const realm of shownFrames()) notice(realm);
  return undefined;
});

/** @param {Realm} realm */
export function installHistory(realm) {
  const { prototype } = realm.History;
  const { replaceState } = prototype;
  known.set(realm, realm.location.href);
  override(prototype, "length", () => () => entries.length);
  for (const name of ["pushState", "replaceState"]) {
    wrap(
      prototype,
      name,
      (native) =>
        function (...args) {
          notice(realm);
          // A replay never goes back, and engines limit how many entries a page may add in a short time.
          (recording ? native : replaceState).apply(this, args);
          known.set(realm, realm.location.href);
          if (name === "pushState") entries.length++;
        },
    );
  }
  for (const name of ["back", "forward", "go"]) {
    wrap(
      prototype,
      name,
      (native) =>
        function (steps) {
          if (name === "go" && !steps) standInFor(realm).reload();
          else if (recording) native.call(this, steps);
        },
    );
  }
  withhold(realm, ["hashchange"]);
  withhold(realm, ["popstate"], () => {
    if (!recording || realm !== self || isNested()) return;
    cameFrom ??= known.get(realm);
    known.set(realm, location.href);
    arrive({ type: "popstate", url: here(), data: real.stringify(history.state) });
  });
  if (realm !== self) return;
  receivers.set("popstate", ({ url, data = "null" }) => {
    const oldURL = cameFrom ?? String(known.get(realm));
    cameFrom = undefined;
    if (!recording) replaceState.call(history, JSON.parse(data), "", url);
    known.set(realm, location.href);
    announce(realm, oldURL, location.href);
  });
}
