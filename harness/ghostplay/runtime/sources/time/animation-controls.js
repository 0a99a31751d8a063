// What a game can do to an animation, and ask of it, while `animations.js` holds it still.

import { clock, origin } from "../../kernel/clock.js";
import { dom } from "../../kernel/dom.js";
import { soon } from "../../kernel/loads.js";
import { fire, override, wrap } from "../../kernel/patch.js";
import { commanded, natively, running, take } from "./animations.js";

/**
 * @import { Realm } from "../../kernel/boot.js"
 * @import { Progress } from "./animations.js"
 */

/** @type {Record<string, (progress: Progress, animation: Animation) => unknown>} */
const ANSWERS = {
  currentTime: ({ position }, { playState }) => (playState === "idle" ? null : position),
  startTime: ({ time, position }, { playState, playbackRate: rate }) =>
    playState === "running" ? time - origin - (rate && position / rate) : null,
};

/** @param {Realm} realm */
function tameAnimation(realm) {
  const { prototype } = realm.Animation;
  const seek = Object.getOwnPropertyDescriptor(prototype, "currentTime")?.set;
  for (const [name, answer] of Object.entries(ANSWERS)) {
    override(
      prototype,
      name,
      (native) =>
        function () {
          const progress = running.get(this);
          return progress ? answer(progress, this) : native.call(this);
        },
      (native) =>
        function (value) {
          if (name === "startTime" && value !== null) {
            this.play();
            this.currentTime = (clock.now - origin - value) * this.playbackRate;
          } else natively(this, () => native.call(this, value), name === "currentTime" ? value : undefined);
        },
    );
  }
  override(
    prototype,
    "playbackRate",
    null,
    (native) =>
      function (rate) {
        natively(this, () => native.call(this, rate));
      },
  );
  wrap(
    prototype,
    "play",
    (native) =>
      function () {
        commanded.add(this);
        natively(this, () => {
          // Chromium may find itself a hair short of the end, and then does not rewind.
          if (this.playState === "finished" && this.playbackRate > 0) seek?.call(this, 0);
          native.call(this);
        });
      },
  );
  for (const name of ["pause", "finish"]) {
    wrap(
      prototype,
      name,
      (native) =>
        function () {
          commanded.add(this);
          natively(this, () => native.call(this));
        },
    );
  }
  override(
    prototype,
    "playState",
    (native) =>
      function () {
        const state = native.call(this);
        return state === "paused" && running.get(this)?.isPlaying ? "running" : state;
      },
  );
  wrap(
    prototype,
    "updatePlaybackRate",
    () =>
      function (rate) {
        this.playbackRate = rate;
      },
  );
  wrap(
    prototype,
    "reverse",
    () =>
      function () {
        this.playbackRate = -this.playbackRate;
        this.play();
      },
  );
  override(prototype, "pending", () => () => false);
  override(
    prototype,
    "ready",
    () =>
      function () {
        return realm.Promise.resolve(this);
      },
  );
}

/** @param {Realm} realm */
export function installAnimationControls(realm) {
  tameAnimation(realm);
  wrap(
    realm.Element.prototype,
    "animate",
    (native) =>
      function (...args) {
        const animation = native.apply(this, args);
        take(animation);
        if (animation.playState === "finished") soon(() => void fire(animation, "finish", { currentTime: 0 }));
        return animation;
      },
  );
  for (const { prototype } of [realm.Element, realm.Document]) {
    wrap(
      prototype,
      "getAnimations",
      (native) =>
        function (settings) {
          const found = native.call(this, settings);
          found.forEach(take);
          return found;
        },
    );
  }
  for (const name of ["insertRule", "deleteRule", "replaceSync"]) {
    wrap(
      realm.CSSStyleSheet.prototype,
      name,
      (native) =>
        function (...args) {
          dom.version++;
          return native.apply(this, args);
        },
    );
  }
}
