// What a game can do to an audio or video element, and ask of it. `media.js` keeps the playback behind it.
import { recording } from "../../kernel/boot.js";
import { dom } from "../../kernel/dom.js";
import { isWebKit } from "../../kernel/engine.js";
import { inTurn } from "../../kernel/loads.js";
import { override, wrap, wrapConstructor } from "../../kernel/patch.js";
import { addStep } from "../../kernel/phases.js";
import { real } from "../../kernel/real.js";
import { announce, arrived, continueFrom, load, playbackOf, positionOf, seekVideos } from "./media.js";

/** @import { Realm } from "../../kernel/boot.js" */

/** @param {unknown} _ @param {import("./media.js").Playback} playback */
const wholeRange = (_, { duration }) => ({
  length: Number.isNaN(duration) ? 0 : 1,
  start: () => 0,
  end: () => duration,
});

/** @type {Record<string, (element: any, playback: import("./media.js").Playback) => unknown>} */
const ANSWERS = {
  currentTime: positionOf,
  currentSrc: (_, { url }) => url,
  duration: (_, { duration }) => duration,
  paused: (_, { paused }) => paused,
  seeking: () => false,
  ended: (element, { duration }) => positionOf(element) >= duration,
  readyState: (_, { duration }) => (Number.isNaN(duration) ? 0 : 4),
  networkState: (_, { url, failed, duration }) => (failed ? 3 : !url ? 0 : Number.isNaN(duration) ? 2 : 1),
  error: (_, { failed }) => (failed ? { code: 4, message: "" } : null),
  buffered: wholeRange,
  seekable: wholeRange,
};

/** WebKitGTK holds the page's `load` back for three seconds for a sound that is not preloaded. @param {Document} document */
const wouldStall = (document) => isWebKit && document.readyState !== "complete";

/** @param {Realm} realm */
function tameControls(realm) {
  const { prototype } = realm.HTMLMediaElement;
  wrap(
    prototype,
    "play",
    (native) =>
      async function () {
        arrived(this);
        const playback = playbackOf(this);
        if (recording) native.call(this).catch(() => {});
        if (playback.paused) {
          const position = this.ended ? 0 : playback.position;
          playback.paused = false;
          continueFrom(this, position);
          announce(this, "play", ...(this.readyState ? ["playing"] : []));
        }
        await inTurn("play()", real.Promise.resolve());
        if (playback.failed) throw new realm.DOMException("The element has no supported sources.", "NotSupportedError");
      },
  );
  wrap(
    prototype,
    "pause",
    (native) =>
      function () {
        const playback = playbackOf(this);
        const position = positionOf(this);
        if (recording) native.call(this);
        if (!playback.paused) announce(this, "timeupdate", "pause");
        playback.paused = true;
        continueFrom(this, position);
      },
  );
  wrap(
    prototype,
    "load",
    (native) =>
      function () {
        if (recording || this.localName === "video") native.call(this);
        load(this);
      },
  );
  override(
    prototype,
    "src",
    null,
    (native) =>
      function (url) {
        playbackOf(this);
        if (!recording && this.localName === "audio" && !wouldStall(this.ownerDocument)) this.preload = "none";
        native.call(this, url);
        load(this);
      },
  );
  override(
    prototype,
    "currentTime",
    null,
    (native) =>
      function (seconds) {
        if (recording) native.call(this, seconds);
        continueFrom(this, Math.max(0, Math.min(seconds, playbackOf(this).duration || Infinity)));
        if (this.readyState) announce(this, "seeking", "timeupdate", "seeked");
      },
  );
  override(
    prototype,
    "playbackRate",
    null,
    (native) =>
      function (rate) {
        const position = positionOf(this);
        if (rate !== this.playbackRate) announce(this, "ratechange");
        native.call(this, rate);
        continueFrom(this, position);
      },
  );
  override(
    prototype,
    "loop",
    null,
    (native) =>
      function (loop) {
        const position = positionOf(this);
        native.call(this, loop);
        continueFrom(this, position);
      },
  );
  for (const name of ["volume", "muted"]) {
    override(
      prototype,
      name,
      null,
      (native) =>
        function (value) {
          const before = this[name];
          playbackOf(this);
          native.call(this, value);
          if (this[name] !== before) announce(this, "volumechange");
        },
    );
  }
}

/** An element outside the page loads too, once it has a source. @param {object} prototype */
function noticeSources(prototype) {
  for (const name of ["setAttribute", "append", "appendChild"]) {
    wrap(
      prototype,
      name,
      (native) =>
        function (...args) {
          const result = native.apply(this, args);
          // The browser, too, looks only once the script has added all the sources.
          playbackOf(this);
          real.Promise.resolve(this).then(arrived);
          return result;
        },
    );
  }
}

/** @param {Realm} realm */
export function installMedia(realm) {
  for (const [name, answer] of Object.entries(ANSWERS)) {
    override(
      realm.HTMLMediaElement.prototype,
      name,
      () =>
        function () {
          return answer(this, playbackOf(this));
        },
    );
  }
  tameControls(realm);
  noticeSources(realm.HTMLMediaElement.prototype);
  wrapConstructor(realm, "Audio", (build, [url]) => Object.assign(build([]), url === undefined ? {} : { src: url }));
  if (realm !== self) return;
  dom.arrivals.push(arrived);
  addStep("screenshot", "videos", seekVideos);
}
