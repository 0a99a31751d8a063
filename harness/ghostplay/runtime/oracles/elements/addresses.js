// Takes out of a text what is new in every run: the port, and the addresses of blobs.
import { options } from "../../kernel/boot.js";
import { hashText } from "../../kernel/hash.js";
import { wrap } from "../../kernel/patch.js";

const { host } = location;
/** Only pictures need the content, which must outlast `revokeObjectURL`. @type {Map<string, {name: string, image?: Blob}>} */
export const blobs = new Map();

/** @param {string} text */
export function steady(text) {
  const named = text.includes("blob:")
    ? text.replace(/blob:[^\s"')#]+/g, (url) => blobs.get(url)?.name ?? "blob")
    : text;
  return named.replaceAll(host, "");
}

/** @param {string} text */
export const hashSteady = (text) => hashText(steady(text));

/** @param {import("../../kernel/boot.js").Realm} realm */
export function watchBlobs(realm) {
  wrap(
    realm.URL,
    "createObjectURL",
    (native) =>
      function (blob) {
        const url = native.call(this, blob);
        const name = `blob-${blobs.size}-${blob.size}`;
        blobs.set(url, { name, image: options.pictures && blob.size ? blob : undefined });
        return url;
      },
  );
}
