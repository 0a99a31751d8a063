// Browser functions whose promises settle in real time: reading bodies and blobs, decoding, compiling, cryptography.

import { inTurn, whenDone } from "../../kernel/loads.js";
import { fire, invoke, override, pin, wrap } from "../../kernel/patch.js";
import { real } from "../../kernel/real.js";

/** @import { OpenRealm, Realm } from "../../kernel/boot.js" */

export const BODY = ["arrayBuffer", "blob", "bytes", "formData", "json", "text"];
/** Where each lives, and its names. @type {Record<string, string[]>} */
const FUNCTIONS = {
  "Response.prototype": BODY,
  "Request.prototype": BODY,
  "Blob.prototype": BODY,
  self: ["createImageBitmap"],
  WebAssembly: ["compile", "instantiate"],
  "OffscreenCanvas.prototype": ["convertToBlob"],
  "CSSStyleSheet.prototype": ["replace"],
  "Cache.prototype": ["add", "addAll", "delete", "keys", "match", "matchAll", "put"],
  "StorageManager.prototype": ["estimate", "persist", "persisted"],
  "Permissions.prototype": ["query"],
  "Worklet.prototype": ["addModule"],
  "SubtleCrypto.prototype": [
    "decrypt",
    "deriveBits",
    "deriveKey",
    "digest",
    "encrypt",
    "exportKey",
    "generateKey",
    "importKey",
    "sign",
    "unwrapKey",
    "verify",
    "wrapKey",
  ],
};
/** These need a person or a device. In every run they succeed and do nothing. @type {Record<string, string[]>} */
const IDLE = {
  "Clipboard.prototype": ["write", "writeText"],
  "ScreenOrientation.prototype": ["lock"],
};

/** @param {OpenRealm} realm @param {string} path */
const ownerAt = (realm, path) => path.split(".").reduce((owner, name) => owner?.[name], realm);

/** A stream made in script settles by promise callbacks alone. @param {Realm} realm @param {() => Promise<ArrayBuffer> | ArrayBuffer} read */
export function streamOf(realm, read) {
  return new realm.ReadableStream(
    {
      async pull(/** @type {ReadableStreamDefaultController} */ controller) {
        const bytes = new realm.Uint8Array(await read());
        if (bytes.length) controller.enqueue(bytes);
        controller.close();
      },
    },
    { highWaterMark: 0 },
  );
}

/** The browser's reader does the work out of the game's sight. @param {Realm} realm */
function tameFileReader(realm) {
  const Native = realm.FileReader;
  const { prototype } = Native;
  const natives = Object.getOwnPropertyDescriptors(prototype);
  /** @type {WeakMap<object, {reader: FileReader | null, done: boolean}>} */
  const reads = new WeakMap();
  for (const name of ["readAsArrayBuffer", "readAsBinaryString", "readAsDataURL", "readAsText"]) {
    wrap(
      prototype,
      name,
      (native) =>
        function (blob, encoding) {
          const read = { reader: new Native(), done: false };
          native.call(read.reader, blob, encoding);
          reads.set(this, read);
          whenDone(
            "a FileReader",
            new real.Promise((resolve) => read.reader.addEventListener("loadend", resolve)),
            () => {
              if (reads.get(this) !== read) return;
              const progress = { lengthComputable: true, loaded: blob.size, total: blob.size };
              for (const type of ["loadstart", "progress"]) fire(this, type, progress, realm.ProgressEvent);
              read.done = true;
              for (const type of [this.error ? "error" : "load", "loadend"])
                fire(this, type, progress, realm.ProgressEvent);
            },
          );
        },
    );
  }
  wrap(
    prototype,
    "abort",
    () =>
      function () {
        if (this.readyState !== 1) return;
        reads.set(this, { reader: null, done: true });
        for (const type of ["abort", "loadend"]) fire(this, type, {}, realm.ProgressEvent);
      },
  );
  for (const [name, meanwhile] of Object.entries({ readyState: 1, result: null, error: null })) {
    override(
      prototype,
      name,
      () =>
        function () {
          const read = reads.get(this);
          if (read && !read.reader) return name === "readyState" ? Native.DONE : null;
          return read && !read.done ? meanwhile : natives[name].get?.call(read?.reader ?? this);
        },
    );
  }
}

/** @param {any} realm */
export function installPromises(realm) {
  for (const [path, names] of Object.entries(FUNCTIONS)) {
    for (const name of names) {
      wrap(
        ownerAt(realm, path),
        name,
        (native) =>
          function (...args) {
            return inTurn(`${path.replace(".prototype", "")}.${name}()`, native.apply(this ?? realm, args));
          },
      );
    }
  }
  for (const [path, names] of Object.entries(IDLE)) {
    for (const name of names) wrap(ownerAt(realm, path), name, () => () => inTurn(name, real.Promise.resolve()));
  }
  // The response is itself a load, which must be delivered before compiling can be awaited.
  for (const name of ["compile", "instantiate"]) {
    pin(
      realm.WebAssembly,
      `${name}Streaming`,
      async (/** @type {Promise<Response>} */ source, /** @type {unknown[]} */ ...rest) =>
        realm.WebAssembly[name](await (await source).arrayBuffer(), ...rest),
    );
  }
  wrap(
    realm.Blob.prototype,
    "stream",
    () =>
      function () {
        return streamOf(realm, () => this.arrayBuffer());
      },
  );
  wrap(
    realm.HTMLCanvasElement?.prototype,
    "toBlob",
    (native) =>
      function (callback, ...rest) {
        inTurn("canvas.toBlob()", new real.Promise((resolve) => native.call(this, resolve, ...rest))).then((blob) =>
          invoke(callback, undefined, blob),
        );
      },
  );
  tameFileReader(realm);
}
