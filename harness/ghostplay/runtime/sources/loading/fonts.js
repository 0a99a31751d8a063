// Web fonts. A browser loads one when it is first used, and draws with another meanwhile; here all load at once.
import { dom } from "../../kernel/dom.js";
import { inTurn, whenDone } from "../../kernel/loads.js";
import { fire, override, withhold, wrap } from "../../kernel/patch.js";
import { addStep } from "../../kernel/phases.js";
import { real } from "../../kernel/real.js";

/** WebKit makes a sheet's faces anew when any sheet changes, so a face is known by what it is for. @param {FontFace} face */
const nameOf = ({ family, style, weight, unicodeRange }) => `${family} ${style} ${weight} ${unicodeRange}`;

const { getContext } = self.HTMLCanvasElement?.prototype ?? {};
const pen = Object.getOwnPropertyDescriptors(self.CanvasRenderingContext2D?.prototype ?? {});
const NUDGE_MS = 50;

/**
 * After a face's first file has failed, WebKit tries the next one only when some text needs it.
 * @template T @param {Document | undefined} document @param {FontFace[]} faces @param {Promise<T>} loading
 */
function nudged(document, faces, loading) {
  if (!document) return loading;
  const timer = real.setInterval(() => {
    const context = Reflect.apply(getContext, document.createElement("canvas"), ["2d"]);
    for (const { family, style, weight, unicodeRange } of faces) {
      const first = Number.parseInt(unicodeRange.slice(2), 16) || 32;
      const name = real.stringify(family.replace(/^"|"$/g, ""));
      pen.font.set?.call(context, `${style.split(" ")[0]} ${weight.split(" ")[0]} 9px ${name}`);
      Reflect.apply(Object(pen.measureText.value), context, [String.fromCodePoint(first)]);
    }
  }, NUDGE_MS);
  return loading.finally(() => real.clearInterval(timer));
}

/** @param {import("../../kernel/boot.js").Realm} realm */
export function installFonts(realm) {
  const { document } = realm;
  const fonts = document?.fonts ?? /** @type {any} */ (realm).fonts;
  if (!fonts) return;
  const face = realm.FontFace.prototype;
  const set = Object.getPrototypeOf(fonts);
  const { load } = face;
  const begun = new WeakSet();
  /** The faces whose loading the game knows to be over. @type {Set<string>} */
  const told = new Set();
  let version = 0;

  /** @param {FontFace[]} faces */
  function settle(faces) {
    for (const font of faces) told.add(nameOf(font));
  }

  function loadAll() {
    if (!fonts.size) return;
    const faces = [...fonts].filter((font) => !begun.has(font));
    if (!faces.length) return;
    for (const font of faces) begun.add(font);
    const fontfaces = faces.filter((font) => !told.has(nameOf(font)));
    whenDone(
      "web fonts",
      nudged(document, faces, real.Promise.allSettled(faces.map((font) => load.call(font)))),
      () => {
        settle(faces);
        if (fontfaces.length) fire(fonts, "loadingdone", { fontfaces });
      },
    );
  }

  addStep("freeze", "fonts", () => {
    if (version !== dom.version && document?.defaultView !== null) loadAll();
    version = dom.version;
  });
  withhold(fonts, ["loading", "loadingdone", "loadingerror"]);
  wrap(
    set,
    "add",
    (native) =>
      function (font) {
        dom.version++;
        return native.call(this, font);
      },
  );
  for (const owner of [face, set]) {
    wrap(
      owner,
      "load",
      (native) =>
        async function (...args) {
          const loading = nudged(document, [...fonts], native.apply(this, args));
          const loaded = await inTurn("a font", loading).finally(() => owner === face && settle([this]));
          settle([loaded].flat());
          return loaded;
        },
    );
  }
  const untold = () => [...fonts].filter((font) => !told.has(nameOf(font)));
  wrap(set, "check", () => (font) => !untold().some(({ family }) => font.includes(family.replace(/^"|"$/g, ""))));
  override(
    face,
    "status",
    (native) =>
      function () {
        const status = native.call(this);
        return status === "unloaded" || told.has(nameOf(this)) ? status : "loading";
      },
  );
  override(set, "status", () => () => (untold().length ? "loading" : "loaded"));
  override(
    face,
    "loaded",
    () =>
      function () {
        return this.load();
      },
  );
  override(
    set,
    "ready",
    () =>
      function () {
        loadAll();
        return inTurn("document.fonts.ready", real.Promise.resolve(this));
      },
  );
}
