// Subresource integrity. A script that the server has rewritten no longer has its hash, so the browser is not shown
// the hash, and the server checks it against the game's own file.
import { override, wrap } from "../../kernel/patch.js";
import { real } from "../../kernel/real.js";

/** @import { OpenRealm } from "../../kernel/boot.js" */

const HEADER = "X-Ghostplay-Integrity";
/** Holds an element's hash. The server moves those in a page's markup here too. */
const HELD = "data-ghostplay-integrity";
const IN_MARKUP = /(<(?:script|link(?![^>]*\srel\s*=\s*["']?stylesheet))\b[^>]*\s)integrity(?=\s*=)/gi;
const PARSERS = [
  "Element.insertAdjacentHTML",
  "Element.setHTMLUnsafe",
  "ShadowRoot.setHTMLUnsafe",
  "Range.createContextualFragment",
  "DOMParser.parseFromString",
  "Document.write",
  "Document.writeln",
];
const MARKUP_SETTERS = ["Element.innerHTML", "Element.outerHTML", "ShadowRoot.innerHTML"];
const { setAttribute } = self.Element?.prototype ?? {};

/** @param {Request} request  One for our server. @param {string} integrity */
export function askToCheck(request, integrity) {
  if (integrity) request.headers.set(HEADER, integrity.replace(/[^!-~]+/g, " "));
}

/** @param {Response} response */
export const hasWrongHash = (response) => response.headers.get(HEADER) === "wrong";

/** @param {string} url */
export const isServed = (url) => url.startsWith(`${self.origin}/`);

/**
 * Whether one of our server's files is there, and has one of the hashes.
 * @param {string} url @param {string} integrity
 */
export async function isSound(url, integrity) {
  const request = new Request(url);
  askToCheck(request, integrity);
  try {
    const response = await real.fetch(request);
    await real.responseBytes.call(response);
    return response.ok && !hasWrongHash(response);
  } catch {
    // The page's own policy may allow a script and forbid fetching it.
    return true;
  }
}

/** Let the browser check an element's hash after all. @param {Element} element */
export function showHash(element) {
  setAttribute.call(element, "integrity", element.getAttribute(HELD) ?? "");
}

/** @param {any} prototype */
function holdHashes(prototype) {
  /** A style sheet is served as it is. @param {any} element @param {unknown} hash */
  const hold = (element, hash) =>
    setAttribute.call(element, element.relList?.contains("stylesheet") ? "integrity" : HELD, String(hash));
  override(
    prototype,
    "integrity",
    (native) =>
      function () {
        return this.getAttribute(HELD) ?? native.call(this);
      },
    () =>
      function (hash) {
        hold(this, hash);
      },
  );
  wrap(
    prototype,
    "setAttribute",
    (native) =>
      function (name, value) {
        if (/^integrity$/i.test(name)) hold(this, value);
        else native.call(this, name, value);
      },
  );
  for (const method of ["getAttribute", "hasAttribute", "removeAttribute"]) {
    wrap(
      prototype,
      method,
      (native) =>
        function (name) {
          return native.call(this, name === "integrity" && this.hasAttribute(HELD) ? HELD : name);
        },
    );
  }
}

/** @param {unknown} markup */
const withHashesHeld = (markup) => (typeof markup === "string" ? markup.replace(IN_MARKUP, `$1${HELD}`) : markup);

/** @type {(native: Function) => import("../../kernel/patch.js").Method} */
const holdingHashes = (native) =>
  function (...args) {
    return native.apply(this, args.map(withHashesHeld));
  };

/** @param {OpenRealm} realm */
export function installIntegrity(realm) {
  holdHashes(realm.HTMLScriptElement.prototype);
  holdHashes(realm.HTMLLinkElement.prototype);
  for (const [kind, name] of PARSERS.map((path) => path.split("."))) wrap(realm[kind].prototype, name, holdingHashes);
  for (const [kind, name] of MARKUP_SETTERS.map((path) => path.split(".")))
    override(realm[kind].prototype, name, null, holdingHashes);
}
