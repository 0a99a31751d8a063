// Reports the sizes that the game reads from the layout, in which engines may differ.
import { observer } from "../kernel/clock.js";
import { hashText } from "../kernel/hash.js";
import { report } from "../kernel/link.js";
import { afterCall, override } from "../kernel/patch.js";

const MOST = 400;
const MEMBERS = {
  Element: ["clientWidth", "clientHeight", "scrollWidth", "scrollHeight"],
  HTMLElement: ["offsetWidth", "offsetHeight", "offsetLeft", "offsetTop"],
  HTMLImageElement: ["naturalWidth", "naturalHeight", "width", "height"],
};
const told = new Set();
/** @type {WeakMap<Element, string>} */
const labels = new WeakMap();

/** A game has many images without an id, which engines need not be asked about in one order. @param {Element & {src?: any}} element */
function labelOf({ localName, id, src }) {
  if (id || localName !== "img") return `${localName}${id && `#${id}`}`;
  return `img[${src.startsWith("http") ? new URL(src).pathname : (hashText(src) >>> 0).toString(36)}]`;
}

/** Only the first reading of each. @param {Element} element @param {string} member @param {number} size */
function note(element, member, size) {
  if (observer.reading || told.size >= MOST) return;
  if (!labels.has(element)) labels.set(element, labelOf(element));
  const name = `${labels.get(element)}.${member}`.toWellFormed();
  // The runtime, too, reads sizes, to deliver input.
  if (told.has(name) || !/\/\/[^/]*\/(?!__ghostplay\/)/.test(String(new Error().stack))) return;
  told.add(name);
  report("sizes", [name, size]);
}

/** @param {import("../kernel/boot.js").OpenRealm} realm */
export function watchSizes(realm) {
  for (const [kind, members] of Object.entries(MEMBERS)) {
    for (const member of members) {
      override(
        realm[kind].prototype,
        member,
        (native) =>
          function () {
            const size = native.call(this);
            note(this, member, size);
            return size;
          },
      );
    }
  }
  /** @type {WeakMap<object, Element>} */
  const styled = new WeakMap();
  afterCall(realm, "getComputedStyle", (_, /** @type {[Element]} */ [element], style) =>
    styled.set(Object(style), element),
  );
  afterCall(realm.CSSStyleDeclaration.prototype, "getPropertyValue", (/** @type {object} */ style, [name], value) => {
    const [element, size] = [styled.get(style), Number.parseFloat(String(value))];
    if (element && /^(width|height)$/.test(String(name)) && size >= 0) note(element, `style.${name}`, size);
  });
  afterCall(
    realm.Element.prototype,
    "getBoundingClientRect",
    (/** @type {Element} */ element, _, /** @type {DOMRect} */ box) => {
      for (const side of /** @type {const} */ (["width", "height", "left", "top"]))
        note(element, `getBoundingClientRect().${side}`, box[side]);
    },
  );
}
