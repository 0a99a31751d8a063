// Bodies that a script feeds, and compression. The clock cannot wait for a stream whose chunks need the clock to come.

import { inTurn } from "../../kernel/loads.js";
import { pin, wrap, wrapConstructor } from "../../kernel/patch.js";
import { real } from "../../kernel/real.js";
import { BODY } from "./promises.js";

/** @import { Realm } from "../../kernel/boot.js" */

/** Responses that were made from a stream. */
const fed = new WeakSet();

/** @param {ReadableStream} stream @returns {Promise<any[]>} */
async function chunksOf(stream) {
  const reader = stream.getReader();
  const chunks = [];
  for (let read = await reader.read(); !read.done; read = await reader.read()) chunks.push(read.value);
  return chunks;
}

/** @param {Realm} realm */
function tameBodies(realm) {
  const { Response } = realm;
  wrapConstructor(realm, "Response", (build, args) => {
    const response = build(args);
    if (args[0] instanceof realm.ReadableStream) fed.add(response);
    return response;
  });
  for (const name of BODY) {
    wrap(
      Response.prototype,
      name,
      (read) =>
        function () {
          if (!fed.has(this) || this.bodyUsed) return read.call(this);
          const { body, headers } = this;
          return chunksOf(body).then((chunks) => read.call(new Response(new realm.Blob(chunks), { headers })));
        },
    );
  }
  wrap(
    Response.prototype,
    "clone",
    (native) =>
      function () {
        const copy = native.call(this);
        if (fed.has(this)) fed.add(copy);
        return copy;
      },
  );
}

/** Engines cut their output at places and moments of their own, so it comes whole, once the input has ended. @param {any} realm */
function tameCompression(realm) {
  for (const name of ["CompressionStream", "DecompressionStream"]) {
    wrapConstructor(realm, name, (build, args) => {
      const stream = build(args);
      const { readable, writable } = stream;
      const writer = writable.getWriter();
      const output = chunksOf(readable).then((chunks) => real.responseBytes.call(new Response(new Blob(chunks))));
      // A failure reaches the game when it ends the input.
      const ignore = () => {};
      output.catch(ignore);
      const whole = new realm.TransformStream(
        {
          transform: (/** @type {unknown} */ chunk) => void writer.write(real.structuredClone(chunk)).catch(ignore),
          async flush(/** @type {TransformStreamDefaultController} */ controller) {
            writer.close().catch(ignore);
            controller.enqueue(new realm.Uint8Array(await inTurn(name, output)));
          },
        },
        {},
        { highWaterMark: 1 },
      );
      for (const side of ["readable", "writable"]) pin(stream, side, whole[side]);
      return stream;
    });
  }
}

/** It builds on `promises.js`. @param {Realm} realm */
export function installStreams(realm) {
  tameBodies(realm);
  tameCompression(realm);
}
