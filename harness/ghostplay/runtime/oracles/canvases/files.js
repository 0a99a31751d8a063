// Knows a file by its address, and a blob by its bytes, since a blob's URL is new in every run.
import { options } from "../../kernel/boot.js";
import { hashBytes, hashText, mix } from "../../kernel/hash.js";
import { wrap, wrapConstructor } from "../../kernel/patch.js";
import { addressOf } from "../../sources/network/addresses.js";
import { network } from "../../sources/network/requests.js";

/** @typedef {{id: number, name: string}} Origin  The name is empty where no file is known to be behind it. */

/** @type {WeakMap<object, number>} */
const blobs = new WeakMap();
/** A game may revoke a URL before it first draws the image, so these stay. @type {Map<string, number>} */
const blobUrls = new Map();
/** @type {WeakMap<object, unknown>} */
const bodies = new WeakMap();
/** The addresses of fetched files, by the hash of their bytes. @type {Map<number | undefined, string>} */
const names = new Map();
const { toString: tagOf } = Object.prototype;

/** @param {unknown} value  From any realm. */
export const kindOf = (value) => tagOf.call(value).slice(8, -1);

/** @param {unknown} part @returns {number | undefined} */
function hashPart(part) {
  if (typeof part === "string") return hashText(part);
  if (ArrayBuffer.isView(part)) return hashBytes(part.buffer, part.byteOffset, part.byteLength);
  const buffer = /** @type {ArrayBuffer} */ (part);
  return kindOf(part) === "ArrayBuffer" ? hashBytes(buffer, 0, buffer.byteLength) : blobs.get(buffer);
}

/** @param {Blob} blob @param {unknown} parts */
function noteBlob(blob, parts) {
  const hashes = Array.isArray(parts) ? parts.map(hashPart) : [];
  if (hashes.length && hashes.every((hash) => hash !== undefined)) blobs.set(blob, hashes.reduce(mix));
  return blob;
}

/** @param {number | undefined} id */
const originOfBytes = (id) => (id === undefined ? undefined : { id, name: names.get(id) ?? "" });

/** @param {object} blob @returns {Origin | undefined} */
export const originOfBlob = (blob) => originOfBytes(blobs.get(blob));

/** @param {string} url @returns {Origin | undefined} */
export function originOfUrl(url) {
  if (url.startsWith("blob:")) return originOfBytes(blobUrls.get(url.split("#")[0]));
  if (!url.startsWith("http") || !URL.canParse(url)) return { id: hashText(url), name: "" };
  return { id: hashText(url.replaceAll(location.host, "")), name: addressOf(url) };
}

function nameFetchedFiles() {
  const { send } = network;
  network.send = (request) => {
    const answer = send(request);
    if (request.url.startsWith("http"))
      answer.then(({ body }) => names.set(hashPart(body), addressOf(request.url))).catch(() => {});
    return answer;
  };
}

/** @param {import("../../kernel/boot.js").Realm} realm */
export function traceFiles(realm) {
  if (realm === self && options.pictures) nameFetchedFiles();
  for (const name of ["Blob", "File"]) wrapConstructor(realm, name, (build, args) => noteBlob(build(args), args[0]));
  wrapConstructor(realm, "Response", (build, args) => {
    const response = build(args);
    bodies.set(response, args[0]);
    return response;
  });
  wrap(
    realm.Response.prototype,
    "blob",
    (native) =>
      function () {
        return native.call(this).then((/** @type {Blob} */ blob) => noteBlob(blob, [bodies.get(this)]));
      },
  );
  wrap(realm.URL, "createObjectURL", (native) => (object) => {
    const [url, id] = [native(object), blobs.get(object)];
    if (id !== undefined) blobUrls.set(url, id);
    return url;
  });
}
