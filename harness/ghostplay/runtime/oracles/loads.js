// The server notes the files that it cannot give. The page adds the images that cannot be read, and the frames in
// which sounds and fonts fail, of which `kernel/errors.js` says nothing.
import { pathOf } from "../kernel/failures.js";
import { defineOracle } from "../kernel/oracles.js";
import { wrap, wrapConstructor } from "../kernel/patch.js";
import { persistent } from "../kernel/persistence.js";

const MAX_PATHS = 100;
const told = persistent("loads", { paths: /** @type {string[]} */ ([]) });

defineOracle("loads", (realm, reportFact) => {
  /** @param {string} url @param {string} [reason]  Without one, the fact only gives a frame to the server's. */
  function note(url, reason) {
    const path = pathOf(URL.parse(url, realm.document.baseURI)?.href);
    if (!url || !path || told.paths.includes(path) || told.paths.length >= MAX_PATHS) return;
    told.paths.push(path);
    reportFact(path, reason);
  }
  // An element outside the document tells no listener of ours. Whether a sound can be read depends on the engine.
  for (const { prototype } of [realm.HTMLImageElement, realm.HTMLMediaElement]) {
    wrap(
      prototype,
      "dispatchEvent",
      () =>
        function (event) {
          if (event?.type === "error") note(this.src, this.localName === "img" ? "it is not an image" : "");
          return realm.EventTarget.prototype.dispatchEvent.call(this, event);
        },
    );
  }
  wrapConstructor(realm, "FontFace", (build, args) => {
    if (typeof args[1] === "string") for (const [, url] of args[1].matchAll(/url\(\s*["']?([^"')]+)/g)) note(url);
    return build(args);
  });
});
