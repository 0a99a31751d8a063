// Reloads and moves to another page. A page is left between frames, and the next one continues the run.

import { receivers } from "../../input/deliver.js";
import { gate, log } from "../../input/gate.js";
import { reportSecrets } from "../../input/secrets.js";
import { percentDecoded } from "../../input/targets.js";
import { setHidden } from "../../input/window.js";
import { boot, recording } from "../../kernel/boot.js";
import { clock } from "../../kernel/clock.js";
import { delivered } from "../../kernel/delivery.js";
import { fromHome } from "../../kernel/endpoint.js";
import { reportOnce } from "../../kernel/link.js";
import { fire, listen, override, withhold, wrap } from "../../kernel/patch.js";
import { handedOver, handOver, handOverAtOnce, persistent } from "../../kernel/persistence.js";
import { addStep } from "../../kernel/phases.js";
import { real } from "../../kernel/real.js";
import { hostStash } from "../../kernel/stash.js";
import { finishWrites } from "../network/requests.js";
import { sendCookies } from "../storage/cookies.js";
import { loadInTurn } from "./frames.js";

/**
 * @import { Realm, Steps } from "../../kernel/boot.js"
 * @import { NavigateEntry, ReloadEntry } from "../../protocol.js"
 */

/**
 * `unasked`: the last page went without our say. `ahead`: so a replay has made a move that its trace still holds.
 * `late`: it went after its frame's callbacks, while a load was awaited.
 */
const journey = persistent("navigation", { unasked: false, ahead: false, late: false });
const reloaded = /** @type {any} */ (performance.getEntriesByType("navigation")[0])?.type === "reload";
const replaceState = self.history?.replaceState.bind(history);
/** Starts the navigation that the game asked for. @type {(() => void) | null} */
let asked = null;
let left = false;
let finished = false;

export const here = () => fromHome(location.pathname) + location.search + location.hash;

/** Tell the game that it is going, all in one step: that is as much as a closing page allows. */
function sayGoodbye() {
  left = true;
  const { hidden } = clock;
  fire(self, "beforeunload", { cancelable: true });
  fire(self, "pagehide", { persisted: false });
  setHidden(true);
  fire(self, "unload");
  clock.hidden = hidden;
  reportSecrets();
}

/** After its last frame the game must not hear the page close, or its requests would reach the next run's server. */
export function ignoreLeaving() {
  left = true;
}

/** The run is over, and no page continues it. */
export function finish() {
  left = finished = true;
}

/** @param {() => void} go @returns {Steps} */
function* leave(go) {
  sayGoodbye();
  yield;
  yield* finishWrites();
  // The next page cannot load while the network is away, so this one stays until it is back.
  if (recording) yield delivered();
  yield* sendCookies();
  yield handOver();
  go();
  yield new real.Promise(() => {});
}

export const leaveIfAsked = () => asked && leave(asked);

/** Load a page afresh, even where only its hash differs from this one's. @param {string} url */
function open(url) {
  const { href, pathname, search } = new URL(url, location.href);
  if (pathname + search !== location.pathname + location.search) return location.assign(href);
  replaceState(history.state, "", href);
  location.reload();
}

/** Start a navigation of the page or of an iframe in its turn. @param {Realm} realm @param {() => void} go */
function inItsTurn(realm, go) {
  if (realm === self) asked = go;
  else if (realm.frameElement) loadInTurn(realm.frameElement, go);
}

/** The game wants to show `url` in `realm`, which `go` does. @param {Realm} realm @param {URL} url @param {() => void} go */
export function navigate(realm, { href, host, protocol }, go) {
  // A browser runs such a URL in a task of its own.
  if (protocol === "javascript:") realm.setTimeout(percentDecoded(href.slice(protocol.length)));
  else if (host !== location.host) {
    if (host) reportOnce("notes", `The game tried to open ${host}. A run never leaves the game's own pages.`);
  } else if (href.includes("#") && href.split("#")[0] === realm.location.href.split("#")[0]) go();
  else inItsTurn(realm, go);
}

/** `location` cannot be replaced, so the server rewrites the game's calls on it to come through this. @param {Realm} realm */
export function standInFor(realm) {
  const { location } = realm;
  /** @param {"assign" | "replace"} how */
  const goes = (how) => (/** @type {string | URL} */ to) => {
    const url = new URL(to, realm.document.baseURI);
    navigate(realm, url, () => location[how](url));
  };
  const standIn = {
    reload: () => inItsTurn(realm, () => location.reload()),
    assign: goes("assign"),
    replace: goes("replace"),
  };
  for (const part of /** @type {const} */ (["href", "search", "pathname"])) {
    Object.defineProperty(standIn, part, {
      get: () => location[part],
      set: (value) =>
        standIn.assign(part === "href" ? value : Object.assign(new URL(location.href), { [part]: value })),
    });
  }
  return standIn;
}

/** @param {Realm} realm */
function rerouteLocation(realm) {
  const standIn = standInFor(realm);
  override(realm.Location.prototype, "__ghostplay", () => () => standIn);
  // Where a window cannot take the game's size, the game is in a frame of ours, and means itself by `top.location`.
  const stage = realm === self && /** @type {any} */ (self.frameElement?.ownerDocument.defaultView);
  if (stage) override(stage.Location.prototype, "__ghostplay", () => () => standIn);
  const owner = Object.defineProperty({}, "location", { get: () => realm.location, set: standIn.assign });
  for (const holder of [realm, realm.Document.prototype]) override(holder, "__ghostplay", () => () => owner);
  // The server has renamed the attribute, as the browser would count real seconds.
  listen(realm, ["pageshow", "load"], (event) => {
    if (event.type !== (realm === self ? "pageshow" : "load") || event.isTrusted) return;
    const content = realm.document.querySelector("meta[data-ghostplay-http-equiv]")?.getAttribute("content");
    const [, seconds, url] = /^\s*([\d.]+)[\s;,]*(?:url\s*=\s*)?['"]?([^'"]*)/i.exec(content ?? "") ?? [];
    if (seconds) realm.setTimeout(() => (url ? standIn.replace(url) : standIn.reload()), Number(seconds) * 1000);
  });
}

/** Starts the navigation of a `late` line. @type {(() => void) | undefined} */
let afterCallbacks;
/** The last frame whose callbacks have run. */
let painted = 0;

addStep("paint", "navigation", () => {
  painted = clock.frame + 1;
  return afterCallbacks && leave(afterCallbacks);
});

/** @param {NavigateEntry | ReloadEntry} entry */
function follow(entry) {
  const go = () => (entry.type === "reload" ? location.reload() : open(entry.url));
  if (journey.ahead) journey.ahead = false;
  else if (entry.late) afterCallbacks = go;
  else return leave(go);
}

/** The viewer's or a device's page loads the next page again if the network failed it. @param {{url?: string}} stash */
function rememberDestination(stash) {
  stash.url = location.href;
  // Where a browser lacks this, a reload is the best guess.
  const { navigation } = /** @type {any} */ (self);
  if (!navigation) return;
  real.listen.call(navigation, "navigate", (/** @type {any} */ event) => {
    if (event.destination.url.startsWith(`${location.origin}/`)) stash.url = event.destination.url;
  });
}

/** @param {Realm} realm */
export function installNavigation(realm) {
  withhold(realm, ["beforeunload"], () => realm === self && !left && gate.onUnload());
  withhold(realm, ["pageshow", "unload"]);
  wrap(realm, "open", () => (url, target) => {
    if (/^_(self|top|parent)$/.test(target)) {
      if (url) standInFor(target === "_self" ? realm : self).assign(url);
      return realm;
    }
    reportOnce("notes", "The game tried to open another window, which was refused as by a pop-up blocker.");
    return null;
  });
  rerouteLocation(realm);
  if (realm !== self) return;
  withhold(realm, ["pagehide"], () => {
    // The next run may open before this page has heard that its own is over.
    if (!recording && !left && clock.frame >= boot.frames) finish();
    Object.assign(journey, { unasked: !left, late: painted > clock.frame });
    if (!left) sayGoodbye();
    if (finished) return;
    // Safari on a phone has no `beforeunload`.
    gate.onUnload();
    if (!handedOver) handOverAtOnce();
  });
  if (hostStash) rememberDestination(hostStash);
  receivers.set("reload", follow).set("navigate", follow);
  // The viewer's or a device's page says this before it removes the game's frame, which may be before the server's word has come.
  listen(realm, ["ghostplay-over"], finish);
  if (journey.unasked && !recording) reportOnce("untamed", "a navigation that could not be held until the frame's end");
  if (journey.unasked && recording)
    log({ ...(reloaded ? { type: "reload" } : { type: "navigate", url: here() }), late: journey.late || undefined });
  Object.assign(journey, { unasked: false, ahead: journey.unasked && !recording });
}
