// Scripts and iframes that the game adds. They run as soon as they load, so they begin loading only in their turn.
import { dom } from "../../kernel/dom.js";
import { reportOnce } from "../../kernel/link.js";
import { soon, waitFor } from "../../kernel/loads.js";
import { fire, listen, override, wrap } from "../../kernel/patch.js";
import { real } from "../../kernel/real.js";
import { isServed, isSound, showHash } from "./integrity.js";

/** @import { Realm, Steps } from "../../kernel/boot.js" */

/** Holds an element's source until its turn. The server moves the `src` of a page's iframes here too. */
const DEFERRED = "data-ghostplay-src";
const RUNS = /^(|module|(text|application)\/(x-)?(java|ecma)script)$/i;
const queued = new WeakSet();
/** Ends the wait for each iframe that is loading. @type {WeakMap<object, () => void>} */
const opening = new WeakMap();
const setAttribute = self.Element?.prototype.setAttribute;

/** The browser refuses a script whose hash is wrong, and checks those of other hosts. @param {any} script @returns {Steps} */
function* checkHash(script) {
  const { src, integrity } = script;
  if (!isServed(src)) return showHash(script);
  yield* waitFor(
    src,
    isSound(src, integrity).then((sound) => sound || showHash(script)),
  );
}

/** @param {any} element @returns {Steps} */
function* begin(element) {
  queued.delete(element);
  const url = element.getAttribute(DEFERRED);
  if (url === null || !element.isConnected) return;
  const isScript = element.localName === "script";
  const ended = new real.Promise((resolve) => {
    listen(element, ["load", "error"], resolve);
    if (!isScript) opening.set(element, () => resolve(undefined));
  });
  const loadsAnew = isScript
    ? RUNS.test(element.type.trim()) && !element.noModule && !element.text && !element.hasAttribute("src")
    : /^(?!about:|javascript:|#)./.test(url);
  if (!isScript) element.loading = "eager";
  else if (loadsAnew && element.integrity) yield* checkHash(element);
  element.removeAttribute(DEFERRED);
  setAttribute.call(element, "src", url);
  if (loadsAnew) yield* waitFor(url, ended);
  if (opening.delete(element) && loadsAnew && element.getRootNode() === element.ownerDocument)
    soon(() => void fire(element, "load"));
}

/** @param {any} element */
function arrived(element) {
  if (element.type === "module" && element.text && element.isConnected && document.readyState === "complete")
    reportOnce("untamed", "an inline module that a script added");
  if (!element.hasAttribute(DEFERRED) || !element.isConnected || queued.has(element)) return;
  queued.add(element);
  soon(() => begin(element));
}

/** @param {any} prototype */
function deferSource(prototype) {
  /** @param {Element} element @param {unknown} url */
  const defer = (element, url) => {
    setAttribute.call(element, DEFERRED, String(url));
    arrived(element);
  };
  override(
    prototype,
    "src",
    (native) =>
      function () {
        return this.hasAttribute(DEFERRED)
          ? new URL(this.getAttribute(DEFERRED), this.baseURI).href
          : native.call(this);
      },
    () =>
      function (url) {
        defer(this, url);
      },
  );
  wrap(
    prototype,
    "setAttribute",
    (native) =>
      function (name, value) {
        if (name === "src") defer(this, value);
        else native.call(this, name, value);
      },
  );
  wrap(
    prototype,
    "getAttribute",
    (native) =>
      function (name) {
        return (name === "src" ? native.call(this, DEFERRED) : null) ?? native.call(this, name);
      },
  );
}

/** Unlike those from `innerHTML`, the scripts in such a fragment run once they are added. @param {Realm} realm */
function deferFragments(realm) {
  wrap(
    realm.Range.prototype,
    "createContextualFragment",
    (native) =>
      function (markup) {
        const fragment = native.call(this, markup);
        for (const script of fragment.querySelectorAll("script[src]")) {
          setAttribute.call(script, DEFERRED, script.getAttribute("src"));
          script.removeAttribute("src");
        }
        return fragment;
      },
  );
}

/** A page hears that it is complete only after the images that it began, which come in their turn. @param {Realm} realm */
function deferCompletion(realm) {
  let isOwed = false;
  listen(realm, ["readystatechange"], (event) => {
    if (!event.isTrusted || realm.document.readyState !== "complete") return;
    event.stopImmediatePropagation();
    isOwed = true;
  });
  listen(realm, ["load"], (event) => {
    if (event.isTrusted) {
      // An iframe's. The page's own never gets here: `main.js` holds it back.
      event.stopImmediatePropagation();
      const { document } = realm;
      soon(() => void (document.defaultView && fire(realm, "load")));
    } else if (isOwed) {
      isOwed = false;
      fire(realm.document, "readystatechange");
    }
  });
}

/** @param {Realm} realm */
export function installScripts(realm) {
  if (realm === self) dom.arrivals.push(arrived);
  deferSource(realm.HTMLScriptElement.prototype);
  deferSource(realm.HTMLIFrameElement.prototype);
  deferFragments(realm);
  deferCompletion(realm);
  listen(realm.document, ["load"], (event) => {
    const { target, isTrusted } = event;
    // An iframe whose source is held back loads an empty page first.
    if (isTrusted && (target.hasAttribute?.(DEFERRED) || opening.has(target))) event.stopImmediatePropagation();
    opening.get(target)?.();
  });
}
