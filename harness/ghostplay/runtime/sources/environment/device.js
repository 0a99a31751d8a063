// What the page can learn about the machine. The user agent is the real one or the row's: code may branch on it.
import { boot, options } from "../../kernel/boot.js";
import { reportOnce } from "../../kernel/link.js";
import { override, pin, withhold, wrap } from "../../kernel/patch.js";

/** @import { Realm } from "../../kernel/boot.js" */

const { touch, viewport } = boot.header;
const CORES = 4;
const MEMORY = Object.freeze({ totalJSHeapSize: 64e6, usedJSHeapSize: 32e6, jsHeapSizeLimit: 2 ** 31 });
/** Each media feature that depends on the machine, and the values that hold. @type {Record<string, string>} */
const FEATURES = {
  pointer: touch ? "coarse" : "fine",
  hover: touch ? "none" : "hover",
  "prefers-color-scheme": "light",
  "prefers-reduced-motion": "no-preference",
};
// No scrollbar may take room, and no caret may blink into a screenshot.
const STYLE = `* { scrollbar-width: none !important; ${boot.mode === "replay" ? "caret-color: transparent !important; scroll-behavior: auto !important" : ""} }`;

/** Layout is kept in sixtieths of a pixel by Firefox and in sixty-fourths by the others. @param {number} value */
const snap = (value) => Math.round(value * 64) / 64;

/** @param {Realm} realm */
function tamePage(realm) {
  const [width, height] = options.viewport ?? viewport;
  const screen = { width, height, availWidth: width, availHeight: height, colorDepth: 24, pixelDepth: 24 };
  for (const [name, value] of Object.entries(screen)) override(realm.Screen.prototype, name, () => () => value);
  override(
    realm.ScreenOrientation?.prototype,
    "type",
    () => () => (width < height ? "portrait-primary" : "landscape-primary"),
  );
  override(realm.ScreenOrientation?.prototype, "angle", () => () => 0);
  const scale = options.scale ?? boot.header.scale;
  for (const [name, value] of Object.entries({
    outerWidth: width,
    outerHeight: height,
    screenX: 0,
    screenY: 0,
    devicePixelRatio: scale,
  })) {
    pin(realm, name, value);
  }
  withhold(realm, ["online", "offline"]);
  wrap(realm, "matchMedia", (native) => (query) => {
    const decided = String(query).replace(
      /\(\s*(?:any-)?([a-z-]+)\s*(?::\s*([a-z-]+)\s*)?\)/g,
      (whole, name, value) => {
        if (!Object.hasOwn(FEATURES, name)) return whole;
        const holds = value ? value === FEATURES[name] : !/^no/.test(FEATURES[name]);
        return holds ? "(min-width: 0px)" : "(max-width: 0px)";
      },
    );
    const list = native.call(realm, decided);
    pin(list, "media", query);
    return list;
  });
  wrap(
    realm.Element.prototype,
    "getBoundingClientRect",
    (native) =>
      function () {
        const box = native.call(this);
        const { x, y, width, height } = box;
        const exact = x === snap(x) && y === snap(y) && width === snap(width) && height === snap(height);
        return exact ? box : new realm.DOMRect(snap(x), snap(y), snap(width), snap(height));
      },
  );
  const sheet = new realm.CSSStyleSheet();
  sheet.replaceSync(STYLE);
  realm.document.adoptedStyleSheets = [sheet];
}

/** Only where the engine has them, since a game may branch on that. @param {object | undefined} prototype @param {object} values */
function fixValues(prototype, values) {
  for (const [name, value] of Object.entries(values)) {
    if (!prototype || !(name in prototype)) continue;
    override(prototype, name, () => () => {
      reportOnce("traits", "newly-tamed");
      return value;
    });
  }
}

/** @param {any} realm */
export function installDevice(realm) {
  const { prototype } = realm.Navigator ?? realm.WorkerNavigator;
  override(prototype, "hardwareConcurrency", () => () => CORES);
  if (options.user_agent) override(prototype, "userAgent", () => () => options.user_agent);
  override(prototype, "onLine", () => () => true);
  fixValues(prototype, { deviceMemory: 8 });
  fixValues(realm.NetworkInformation?.prototype, { effectiveType: "4g", downlink: 10, rtt: 50, saveData: false });
  fixValues(realm.Performance.prototype, { memory: MEMORY });
  if (realm.navigator.connection) withhold(realm.navigator.connection, ["change"]);
  if (!realm.document) return;
  override(prototype, "webdriver", () => () => false);
  tamePage(realm);
}
