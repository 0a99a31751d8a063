// Iframes that never pass the server, which would put the runtime in: empty ones, written ones and `srcdoc`.

import { iframes } from "../../input/targets.js";
import { dom, watch } from "../../kernel/dom.js";
import { reportOnce } from "../../kernel/link.js";
import { hold, soon, waitFor } from "../../kernel/loads.js";
import { listen, listenAgain, override, wrap } from "../../kernel/patch.js";
import { real } from "../../kernel/real.js";

/** @import { Realm } from "../../kernel/boot.js" */

/** Holds an iframe's markup until its turn. The server moves the `srcdoc` of a page's iframes here too. */
const DEFERRED = "data-ghostplay-srcdoc";
const TAMER = "<script>document.currentScript.remove();frameElement&&parent.__ghostplayTame(self)</script>";
const LOOK_MS = 4;
const met = new WeakSet();
const { setAttribute } = self.Element?.prototype ?? {};
const documentOf =
  self.HTMLIFrameElement && Object.getOwnPropertyDescriptor(HTMLIFrameElement.prototype, "contentDocument")?.get;

/** @param {Window} view */
const tame = (view) => /** @type {any} */ (self).__ghostplayTame(view);

/** An iframe that is removed meanwhile sends no event. @param {Element} frame @param {() => boolean} [isDone] */
function loaded(frame, isDone = () => false) {
  return new real.Promise((resolve) => {
    const timer = real.setInterval(() => (!frame.isConnected || isDone()) && end(), LOOK_MS);
    const end = () => resolve(real.clearInterval(timer));
    real.listen.call(frame, "load", end, { once: true });
  });
}

/** Run `go`, which loads a page into the iframe, while nothing else runs. @param {Element} frame @param {() => void} go */
export function loadInTurn(frame, go) {
  soon(function* () {
    if (!frame.isConnected) return;
    const ended = loaded(frame);
    go();
    yield* waitFor("an iframe", ended);
  });
}

/** @param {Element} frame */
function showInTurn(frame) {
  if (!frame.isConnected || !frame.hasAttribute(DEFERRED)) return;
  soon(function* () {
    const markup = frame.getAttribute(DEFERRED);
    if (markup === null || !frame.isConnected) return;
    frame.removeAttribute(DEFERRED);
    setAttribute.call(frame, "srcdoc", TAMER + markup);
    yield* waitFor("an iframe", loaded(frame));
  });
}

/** @param {HTMLIFrameElement} frame */
function tameIfEmpty(frame) {
  const inside = documentOf?.call(frame);
  if (inside?.URL === "about:blank" && !frame.srcdoc && /^(|about:blank|javascript:.*)$/.test(frame.src))
    tame(inside.defaultView);
}

/** @param {any} frame */
function arrived(frame) {
  if (frame.localName !== "iframe" || !frame.isConnected) return;
  tameIfEmpty(frame);
  showInTurn(frame);
  if (met.has(frame)) return;
  met.add(frame);
  // One that was parsed from a script's markup has begun to load already.
  if (frame.hasAttribute("srcdoc")) setAttribute.call(frame, "srcdoc", TAMER + frame.srcdoc);
  else if (!frame.hasAttribute("src") || !/^(http|blob)/.test(frame.src)) return;
  frame.loading = "eager";
  hold("an iframe", loaded(frame));
}

/** @param {object} prototype */
function tameElement(prototype) {
  for (const name of ["contentWindow", "contentDocument"]) {
    override(
      prototype,
      name,
      (native) =>
        function () {
          tameIfEmpty(this);
          return native.call(this);
        },
    );
  }
  override(
    prototype,
    "srcdoc",
    (native) =>
      function () {
        return this.getAttribute(DEFERRED) ?? native.call(this).replace(TAMER, "");
      },
    () =>
      function (markup) {
        setAttribute.call(this, DEFERRED, markup);
        showInTurn(this);
      },
  );
  wrap(
    prototype,
    "setAttribute",
    (native) =>
      function (name, value) {
        if (name === "srcdoc") this.srcdoc = value;
        else native.call(this, name, value);
      },
  );
}

/** Opening a document erases the listeners of the document and its window, ours too. @param {Realm} realm */
function tameWriting(realm) {
  const { prototype } = realm.Document;
  const { write } = prototype;
  for (const name of ["open", "write", "writeln"]) {
    wrap(
      prototype,
      name,
      (native) =>
        function (...args) {
          // Writing opens the document if need be, and ours must be back before the written scripts add theirs.
          const result = name === "open" ? native.apply(this, args) : write.call(this, "");
          listenAgain(realm);
          return name === "open" ? result : native.apply(this, args);
        },
    );
  }
  wrap(
    prototype,
    "close",
    (native) =>
      function () {
        native.call(this);
        const isDone = () => this.readyState === "complete" || !this.defaultView;
        if (realm !== self && realm.frameElement && !isDone()) hold("an iframe", loaded(realm.frameElement, isDone));
      },
  );
}

/** An iframe's first page may take over the window of the empty one before it. @param {Realm} realm */
export function adoptDocument(realm) {
  if (!realm.document || dom.roots.includes(realm.document)) return;
  listenAgain(realm);
  watch(realm.document);
}

/** @param {Realm} realm */
export function installFrames(realm) {
  if (realm === self) dom.arrivals.push(arrived);
  else iframes.set(realm, realm.frameElement);
  tameElement(realm.HTMLIFrameElement.prototype);
  tameWriting(realm);
  listen(realm.document, ["load"], (event) => {
    const frame = event.target;
    if (frame.localName !== "iframe") return;
    if (frame.hasAttribute(DEFERRED)) return event.stopImmediatePropagation();
    const inside = documentOf?.call(frame);
    if (!inside || (inside.scripts.length && !Object.hasOwn(inside.defaultView, "__ghostplayTame")))
      reportOnce("untamed", "an iframe that is sandboxed, made from a blob, or of another origin");
  });
}
