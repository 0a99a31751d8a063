// A script of the page starts a transition only if styles were worked out before it. A real frame may or may not have
// done that. So there are no transitions until the page is parsed, or until the game itself asks for its layout.
import { adoptedSheets } from "../../kernel/dom.js";
import { listen, override, wrap } from "../../kernel/patch.js";

const SIZES = {
  Element: ["clientWidth", "clientHeight", "clientLeft", "clientTop", "scrollWidth", "scrollHeight"],
  HTMLElement: ["offsetWidth", "offsetHeight", "offsetLeft", "offsetTop"],
};
const { getAnimations } = self.Document?.prototype ?? {};

/** @param {import("../../kernel/boot.js").OpenRealm} realm */
export function installFirstStyles(realm) {
  const { document } = realm;
  if (document.readyState !== "loading") return;
  /** @type {CSSStyleSheet | null} */
  let sheet = new realm.CSSStyleSheet();
  sheet.replaceSync("*, ::before, ::after { transition: none !important }");
  document.adoptedStyleSheets = [...adoptedSheets(document), sheet];

  function allowTransitions() {
    if (!sheet) return;
    getAnimations.call(document);
    document.adoptedStyleSheets = adoptedSheets(document).filter((other) => other !== sheet);
    sheet = null;
  }
  /** @param {Function} native @returns {import("../../kernel/patch.js").Method} */
  const allowing = (native) =>
    function (...args) {
      allowTransitions();
      return native.apply(this, args);
    };
  for (const [kind, names] of Object.entries(SIZES))
    for (const name of names) override(realm[kind].prototype, name, allowing);
  wrap(realm.Element.prototype, "getBoundingClientRect", allowing);
  wrap(realm, "getComputedStyle", allowing);
  listen(document, ["readystatechange"], allowTransitions);
}
