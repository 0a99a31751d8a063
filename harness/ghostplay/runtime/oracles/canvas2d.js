// The drawing oracle for Canvas 2D.
import { keepStyle, stackStyles } from "../core/handles.js";
import { override, pin, wrap, wrapConstructor } from "../core/patch.js";
import { reading } from "../core/readings.js";
import { isLoading, pixelsOf } from "../sources/images.js";
import { noteCall, noteSetting, numberOf } from "./calls.js";
import { hashText } from "./hash.js";
import { paintSteadily, steadySource } from "./steady.js";
import { noteReads, readBack, skips, surfaceOf } from "./surfaces.js";

const PAINTS = /^(clearRect|fill|stroke|drawImage|putImageData)/;
const PATHS = /^(beginPath|closePath|arc|ellipse|rect|roundRect)$|To$/;
const TRANSFORMS = /^(translate|rotate|scale|transform)$/;
const PATH_CODE = hashText("Path2D");
const ImageElement = self.HTMLImageElement ?? class {};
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
}

/** Sources other than images that have been seen to have an area, and the last one used. */
const sized = new WeakSet();
/** @type {unknown} */
let lastCanvas = sized;

/** @param {any} source */
function hasArea(source) {
  if (!sized.has(source)) {
    if (source instanceof ImageElement || source?.localName === "img" || !(source?.width && source.height))
      return false;
    sized.add(source);
  }
  lastCanvas = source;
  return true;
}

/** @param {any} prototype */
function watchSize(prototype) {
  for (const side of ["width", "height"]) {
    override(
      prototype,
      side,
      null,
      (native) =>
        function (size) {
          native.call(this, size);
          sized.delete(this);
          lastCanvas = sized;
        },
    );
  }
}

/** @typedef {(name: string, code: number, native: Function, natives: Record<string, any>) => import("../core/patch.js").Method} Hashed */

/** @type {Hashed} */
const plain = (name, code, native) =>
  function (...args) {
    noteCall(name, code, args);
    return native.apply(this, args);
  };

/** @type {Hashed} */
const stacking = (name, code, native) =>
  function (...args) {
    noteCall(name, code, args);
    stackStyles(this, name === "save");
    native.call(this);
  };

/** @type {Hashed} */
const transforming = (name, code, native) =>
  function (...args) {
    noteCall(name, code, args);
    if (this !== lastInexact && (name !== "translate" || args[0] % 1 || args[1] % 1)) {
      lastInexact = this;
      inexact.add(this);
    }
    native.apply(this, args);
  };

/** @type {Hashed} */
const tracing = (name, code, native) =>
  function (...args) {
    noteCall(name, code, args);
    if (this !== current) select(this);
    if (!skips(surface)) native.apply(this, args);
  };

/** @type {Hashed} */
const painting = (name, code, native, natives) => {
  const takesImage = name === "drawImage";
  return function (...args) {
    const isKnown = !takesImage || args[0] === lastCanvas || hasArea(args[0]);
    if (!isKnown) {
      if (isLoading(args[0])) return;
      args[0] = pixelsOf(args[0]);
    }
    if (this !== current) select(this);
    noteCall(name, code ^ number, args);
    const takesElement = !isKnown && args[0] instanceof ImageElement;
    if (takesImage && !takesElement) surface.pure = false;
    // A canvas without area throws, and no digest would show that it has lost it.
    if (skips(surface) && (isKnown || takesElement)) return;
    if (takesImage) args[0] = steadySource(this, args);
    if (inexact.has(this)) paintSteadily(this, natives, native, args);
    else native.apply(this, args);
  };
};

/** @param {string} name */
function kindOf(name) {
  if (name === "save" || name === "restore") return stacking;
  return PAINTS.test(name) ? painting : PATHS.test(name) ? tracing : TRANSFORMS.test(name) ? transforming : plain;
}

/** @param {any} prototype @param {boolean} isContext */
function hashMembers(prototype, isContext) {
  const natives = Object.getOwnPropertyDescriptors(prototype ?? {});
  for (const [name, { value, set }] of Object.entries(natives)) {
    const code = hashText(name);
    if (set) {
      override(
        prototype,
        name,
        null,
        () =>
          function (setting) {
            noteSetting(name, code, setting);
            if (name === "font") fonts.set(this, setting);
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
  // A path is left out along with its painting.
  noteReads(prototype, ["isPointInPath", "isPointInStroke"], (context, [path]) => {
    if (typeof path !== "object") readBack(surfaceOf(context.canvas, true));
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

/** @param {import("../core/boot.js").Realm} realm */
export function installCanvas2d(realm) {
  for (const Context of [realm.CanvasRenderingContext2D, realm.OffscreenCanvasRenderingContext2D]) {
    hashMembers(Context?.prototype, true);
    tameQueries(Context?.prototype);
  }
  for (const Canvas of [realm.HTMLCanvasElement, realm.OffscreenCanvas]) watchSize(Canvas?.prototype);
  hashMembers(realm.Path2D.prototype, false);
  wrapConstructor(realm, "Path2D", (build, args) => {
    noteCall("Path2D", PATH_CODE, args);
    return build(args);
  });
  hashMembers(realm.CanvasGradient.prototype, false);
  noteReads(realm.HTMLCanvasElement?.prototype, ["toDataURL", "toBlob"], (canvas) => readBack(surfaceOf(canvas)));
  noteReads(realm.OffscreenCanvas?.prototype, ["convertToBlob"], (canvas) => readBack(surfaceOf(canvas)));
}
