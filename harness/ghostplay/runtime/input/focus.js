// Focus. Browsers send its events only while their window is active, so those that the game causes are made here.
import { recording } from "../kernel/boot.js";
import { dom } from "../kernel/dom.js";
import { fire, listen, wrap } from "../kernel/patch.js";
import { installKind } from "./capture.js";
import { isNested } from "./cause.js";
import { commit } from "./fields.js";
import { nodeAt, pathOf } from "./targets.js";

/** @import { FocusEntry } from "../protocol.js" */

/** @type {FocusEntry["type"][]} */
const TYPES = ["blur", "focusout", "focus", "focusin"];
let moving = false;
let active = true;
let loaded = false;
/** Whether the game has placed the focus itself, which overrules `autofocus`. */
let placed = false;

/** @param {() => void} move */
function silently(move) {
  moving = true;
  try {
    move();
  } finally {
    moving = false;
  }
  dom.version++;
}

/** @param {import("../kernel/boot.js").Realm} realm */
export function installFocus(realm) {
  const { prototype } = realm.HTMLElement;
  const { focus, blur } = prototype;
  listen(realm, TYPES, (event) => {
    const unwanted = moving || !loaded || isNested() || !recording || event.target === realm.document;
    if (event.isTrusted && unwanted) event.stopImmediatePropagation();
  });
  /** @type {import("./capture.js").Kind<FocusEntry>} */
  const kind = {
    types: TYPES,
    read(event, target) {
      if (target === self) active = event.type === "focus";
      // When the window loses the focus, its element hears so but stays the active one.
      const stays = event.type === "blur" && target.getRootNode?.().activeElement === target;
      return { related: event.relatedTarget ? pathOf(event.relatedTarget) : undefined, detail: stays ? 1 : undefined };
    },
    make({ type, related, detail: stays }, target, view) {
      if (target === self) active = type === "focus";
      if (target instanceof view.HTMLElement && (type === "focus" || (type === "blur" && !stays))) {
        silently(() => (type === "focus" ? focus : blur).call(target, { preventScroll: true }));
      }
      const relatedTarget = related ? nodeAt(related) : null;
      return new view.FocusEvent(type, { bubbles: type.length > 5, composed: true, relatedTarget, view });
    },
  };
  installKind(realm, kind);
  for (const name of ["focus", "blur"]) {
    wrap(
      prototype,
      name,
      (native) =>
        function (...args) {
          const { ownerDocument } = this;
          const focused = () =>
            ownerDocument.activeElement === ownerDocument.body ? null : ownerDocument.activeElement;
          const from = focused();
          silently(() => native.apply(this, args));
          const to = focused();
          placed = true;
          if (from === to) return;
          if (from) commit(from);
          for (const type of TYPES) {
            const [target, relatedTarget] = TYPES.indexOf(type) < 2 ? [from, to] : [to, from];
            if (target) fire(target, type, { bubbles: type.length > 5, relatedTarget }, realm.FocusEvent);
          }
        },
    );
  }
  // The browser heeds `autofocus` at a paint of its own, unless something has the focus by then.
  listen(realm, ["load"], (event) => {
    if (realm !== self || event.isTrusted || loaded) return;
    loaded = true;
    const first = /** @type {HTMLElement | null} */ (placed ? null : document.querySelector("[autofocus]"));
    silently(() => first && blur.call(first));
    first?.focus();
  });
  wrap(realm.Document.prototype, "hasFocus", () => () => active);
}
