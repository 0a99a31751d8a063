// The drawing oracle for Canvas 2D.
import { isFirefox } from "../kernel/engine.js";
import { keepStyle, stackStyles } from "../kernel/handles.js";
import { hashText } from "../kernel/hash.js";
import { override, pin, wrap, wrapConstructor } from "../kernel/patch.js";
import { reading } from "../kernel/readings.js";
import { isLoading, pixelsOf } from "../sources/loading/images.js";
import { hasArea, installAreas, isImage, isUnbroken } from "./areas.js";
import { noteCall, noteSetting, numberOf } from "./calls.js";
import { closeGaps, gapsOf, leavePaintOut, stackGaps } from "./gaps2d.js";
import { watchLackingSettings } from "./lacking.js";
import { installMarkers, markIfStale } from "./markers.js";
import { readSettingsAlike } from "./settings.js";
import { paintSteadily, steadySource } from "./steady.js";
import { keepsPaths, noteReads, readBack, readPath, skips, surfaceOf } from "./surfaces.js";

const PAINTS = /^(clearRect|fill|stroke|drawImage|putImageData)/;
const PATHS = /^(beginPath|closePath|arc|ellipse|rect|roundRect)$|To$/;
const TRANSFORMS = /^(translate|rotate|scale|transform)$/;
const PATH_CODE = hashText("Path2D");
const QUERIES = /^(constructor|get|is|measureText|createImageData)/;
const METRICS = [
  "width",
  "actualBoundingBoxLeft",
  "actualBoundingBoxRight",
  "actualBoundingBoxAscent",
  "actualBoundingBoxDescent",
  "fontBoundingBoxAscent",
  "fontBoundingBoxDescent",
];

/** @type {any} */
let current = null;
let number = 0;
/** @type {import("./surfaces.js").Surface} */
let surface;
/** @type {import("./gaps2d.js").Gaps} */
let gaps;
/** Each context's font as the game wrote it, since engines spell it back differently. @type {WeakMap<object, string>} */
const fonts = new WeakMap();
/** Contexts whose matrix has been rounded. */
const inexact = new WeakSet();
/** @type {any} */
let lastInexact = null;

/** @param {any} context */
function select(context) {
  current = context;
  number = numberOf(context);
  surface = surfaceOf(context.canvas, true);
  gaps = gapsOf(context.canvas);
}

/** Unlike `select`, this gives the context no number, which the digests would show. @param {any} context */
const gapsIn = (context) => (context === current ? gaps : gapsOf(context.canvas));

/** @typedef {(name: string, code: number, native: Function, natives: Record<string, any>) => import("../kernel/patch.js").Method} Hashed */

/** @type {Hashed} */
const plain = (name, code, native) =>
  function (...args) {
    noteCall(this, name, code, args);
    return native.apply(this, args);
  };

/** @type {Hashed} */
const stacking = (name, code, native) =>
  function (...args) {
    noteCall(this, name, code, args);
    stackStyles(this, name === "save");
    stackGaps(gapsIn(this), name === "save");
    native.call(this);
  };

/** @type {Hashed} */
const clipping = (name, code, native) =>
  function (...args) {
    noteCall(this, name, code, args);
    const own = gapsIn(this);
    if (own.path && typeof args[0] !== "object") own.clip = Math.min(own.clip, own.saves);
    native.apply(this, args);
  };

/** @type {Hashed} */
const resetting = (name, code, native) =>
  function (...args) {
    noteCall(this, name, code, args);
    native.call(this);
    closeGaps(this.canvas);
  };

/** @type {Hashed} */
const transforming = (name, code, native) =>
  function (...args) {
    noteCall(this, name, code, args);
    if (this !== lastInexact && (name !== "translate" || args[0] % 1 || args[1] % 1)) {
      lastInexact = this;
      inexact.add(this);
    }
    native.apply(this, args);
  };

/** @type {Hashed} */
const tracing = (name, code, native) =>
  function (...args) {
    noteCall(this, name, code, args);
    if (this !== current) select(this);
    if (skips(surface) && !keepsPaths) gaps.path = true;
    else {
      if (name === "beginPath") gaps.path = false;
      native.apply(this, args);
    }
  };

/** @type {Hashed} */
const painting = (name, code, native, natives) => {
  const takesImage = name === "drawImage";
  const takesPath = name === "fill" || name === "stroke";
  return function (...args) {
    const isKnown = !takesImage || hasArea(args[0]);
    if (!isKnown) {
      if (isLoading(args[0])) return;
      args[0] = pixelsOf(args[0]);
    }
    if (this !== current) select(this);
    noteCall(this, name, code ^ number, args);
    const takesElement = !isKnown && isImage(args[0]);
    if (takesImage && !takesElement) surface.pure = false;
    // Painting with a path or a clip that has a gap is as good as left out.
    if (skips(surface) || gaps.clip !== Infinity || (takesPath && gaps.path && typeof args[0] !== "object")) {
      if (!surface.stale) leavePaintOut(surface, this, natives.putImageData.value);
      // A source without area throws, and no digest would show that it has lost it.
      if (isKnown || (takesElement && isUnbroken(args[0]))) return;
    } else {
      if (surface.stale) markIfStale(this.canvas);
      if (takesImage) markIfStale(args[0]);
    }
    if (takesImage) args[0] = steadySource(this, args);
    if (inexact.has(this)) paintSteadily(this, natives, native, args);
    else native.apply(this, args);
  };
};

/** @param {string} name */
function kindOf(name) {
  if (name === "save" || name === "restore") return stacking;
  if (name === "clip") return clipping;
  if (name === "reset") return resetting;
  return PAINTS.test(name) ? painting : PATHS.test(name) ? tracing : TRANSFORMS.test(name) ? transforming : plain;
}

/** @param {any} prototype @param {boolean} isContext */
function hashMembers(prototype, isContext) {
  const natives = Object.getOwnPropertyDescriptors(prototype ?? {});
  for (const [name, { value, set }] of Object.entries(natives)) {
    const code = hashText(name);
    if (set) {
      const isRounded = isFirefox && name === "globalAlpha";
      override(
        prototype,
        name,
        null,
        () =>
          function (setting) {
            noteSetting(this, name, code, setting);
            if (name === "font") fonts.set(this, setting);
            if (isRounded && setting >= 0 && setting <= 1) keepStyle(this, name, setting);
            if (typeof setting === "object" && setting) {
              keepStyle(this, name, setting);
              if (setting.setTransform) surfaceOf(this.canvas).pure = false;
            }
            set.call(this, setting);
          },
      );
    } else if (typeof value === "function" && !QUERIES.test(name)) {
      wrap(prototype, name, () => (isContext ? kindOf(name) : plain)(name, code, value, natives));
    }
  }
}

/** @param {any} prototype */
function tameQueries(prototype) {
  noteReads(prototype, ["getImageData"], (context) => readBack(surfaceOf(context.canvas, true)));
  noteReads(prototype, ["isPointInPath", "isPointInStroke"], (context, [path]) => {
    if (typeof path !== "object") readPath(gapsIn(context).path);
  });
  wrap(
    prototype,
    "measureText",
    (native) =>
      function (text) {
        const key =
          `measureText ${fonts.get(this) ?? ""} ${this.textAlign} ${this.textBaseline} ${text}`.toWellFormed();
        const metrics = native.call(this, text);
        const values = reading(key, () => METRICS.map((name) => metrics[name]));
        for (const [at, name] of METRICS.entries()) pin(metrics, name, values[at]);
        return metrics;
      },
  );
}

/** @param {import("../kernel/boot.js").Realm} realm */
export function installCanvas2d(realm) {
  for (const Context of [realm.CanvasRenderingContext2D, realm.OffscreenCanvasRenderingContext2D]) {
    hashMembers(Context?.prototype, true);
    tameQueries(Context?.prototype);
    readSettingsAlike(Context?.prototype);
    watchLackingSettings(Context?.prototype);
  }
  installAreas(realm);
  installMarkers(realm);
  hashMembers(realm.Path2D.prototype, false);
  wrapConstructor(realm, "Path2D", (build, args) => {
    noteCall(realm, "Path2D", PATH_CODE, args);
    return build(args);
  });
  hashMembers(realm.CanvasGradient.prototype, false);
  noteReads(realm.HTMLCanvasElement?.prototype, ["toDataURL", "toBlob"], (canvas) => readBack(surfaceOf(canvas)));
  noteReads(realm.OffscreenCanvas?.prototype, ["convertToBlob"], (canvas) => readBack(surfaceOf(canvas)));
}
