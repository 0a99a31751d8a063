// Links that load a file ahead of its use. One that the game listens to ends in its turn.
// Engines differ in which of them send an event at all, so a request of our own says how each ends.
import { dom } from "../../kernel/dom.js";
import { reportFailedLoad } from "../../kernel/errors.js";
import { whenDone } from "../../kernel/loads.js";
import { fire, listen, override, wrap } from "../../kernel/patch.js";
import { real } from "../../kernel/real.js";
import { isServed, isSound } from "./integrity.js";

const ENDINGS = ["load", "error"];
const DESTINATIONS = /^(script|style|image|font|fetch|track)$/;
/** Links that the game has given a listener. */
const heeded = new WeakSet();
/** The URL that each link was last awaited for. @type {WeakMap<object, string>} */
const awaited = new WeakMap();

/** @param {any} element */
function isPreload({ localName, relList, as }) {
  if (localName !== "link" || relList.contains("stylesheet")) return false;
  const isValid = relList.contains("preload") && DESTINATIONS.test(as);
  return isValid || relList.contains("modulepreload") || relList.contains("prefetch");
}

/** @param {HTMLLinkElement} link @returns {Promise<boolean>} */
function loads({ href, integrity }) {
  if (isServed(href)) return isSound(href, integrity);
  return real.fetch(href, integrity ? { integrity } : { mode: "no-cors" }).then(
    () => true,
    () => false,
  );
}

/** @param {any} link */
function arrived(link) {
  if (!isPreload(link) || !link.isConnected || !(heeded.has(link) || link.onload || link.onerror)) return;
  const { href, media } = link;
  if (!href || awaited.get(link) === href || (media && !matchMedia(media).matches)) return;
  awaited.set(link, href);
  let hasLoaded = false;
  const ended = loads(link).then((outcome) => {
    hasLoaded = outcome;
  });
  whenDone(href.slice(0, 200), ended, () => {
    if (awaited.get(link) !== href) return;
    if (!hasLoaded) reportFailedLoad(href);
    if (isPreload(link)) fire(link, hasLoaded ? "load" : "error");
  });
}

/** @param {Event} event */
function keepBack(event) {
  if (event.isTrusted && isPreload(event.target) && awaited.has(/** @type {object} */ (event.target)))
    event.stopImmediatePropagation();
}

/** @param {HTMLLinkElement} link */
function heed(link) {
  if (!heeded.has(link)) listen(link, ENDINGS, keepBack);
  heeded.add(link);
  arrived(link);
}

/** @param {import("../../kernel/boot.js").Realm} realm */
export function installPreloads(realm) {
  const { prototype } = realm.HTMLLinkElement;
  if (realm === self) dom.arrivals.push(arrived);
  listen(realm.document, ENDINGS, keepBack);
  wrap(
    prototype,
    "addEventListener",
    (native) =>
      function (type, ...rest) {
        if (ENDINGS.includes(type)) heed(this);
        return native.call(this, type, ...rest);
      },
  );
  for (const type of ENDINGS) {
    override(
      prototype,
      `on${type}`,
      null,
      (native) =>
        function (handler) {
          if (handler) heed(this);
          native.call(this, handler);
        },
    );
  }
}
