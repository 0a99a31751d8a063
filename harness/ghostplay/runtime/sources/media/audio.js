// Web Audio's clock, state and `ended` events, with or without a sound device. Only a recording really plays.
import { options, recording } from "../../kernel/boot.js";
import { after, clock, readClock } from "../../kernel/clock.js";
import { inTurn, nextTask } from "../../kernel/loads.js";
import { fire, override, withhold, wrap, wrapConstructor } from "../../kernel/patch.js";
import { real } from "../../kernel/real.js";
import { silencer } from "../../kernel/silence.js";

/** @import { OpenRealm, Realm } from "../../kernel/boot.js" */

/**
 * @typedef {{state: string, seconds: number, since: number, sounds: Set<Sound>}} Player  An AudioContext's virtual side.
 * @typedef {{node: any, start: number, offset: number, end: number, stop: number, timer: {run: unknown} | null, isHeard: boolean}} Sound
 *   Times are the context's. It runs out at `end`, unless the game has told it to `stop` before.
 */

const SAMPLE_RATE = 48000;
// Sound is rendered in blocks, so even an empty one takes time.
const SHORTEST_MS = 2;

/** @type {WeakMap<object, Player>} */
const players = new WeakMap();
/** @type {WeakMap<object, Sound>} */
const sounds = new WeakMap();
const endings = silencer(["ended"], (node) => players.has(node.context));
const [realTime, realState] = ["currentTime", "state"].map(
  (name) => Object.getOwnPropertyDescriptor(self.BaseAudioContext?.prototype ?? {}, name)?.get,
);

/** @param {Player} player */
const timeOf = (player) => player.seconds + (player.state === "running" ? (readClock() - player.since) / 1000 : 0);

/** A virtual time as the real context has it, which matters only while a person listens. @param {object} context @param {number} time */
export function toReal(context, time) {
  const player = players.get(context);
  if (!recording || !player || !(time > 0)) return time;
  const waited = player.state === "running" ? (clock.now - player.since) / 1000 : 0;
  return Math.max(0, time - player.seconds - waited + realTime?.call(context));
}

/** @param {Player} player @param {Sound} sound */
function awaitEnd(player, sound) {
  if (sound.timer) sound.timer.run = null;
  const last = Math.min(sound.end, sound.stop);
  if (player.state !== "running" || !(last < Infinity)) return;
  sound.timer = after(Math.max(SHORTEST_MS, (last - timeOf(player)) * 1000), () => {
    player.sounds.delete(sound);
    fire(sound.node, "ended");
  });
}

/** @param {OpenRealm} realm */
function tameContexts(realm) {
  const { prototype } = realm.AudioContext;
  const { suspend, resume } = prototype;
  wrapConstructor(realm, "AudioContext", (build, [settings]) => {
    const context = build([{ sampleRate: SAMPLE_RATE, ...settings }]);
    /** @type {Player} */
    const player = { state: "running", seconds: 0, since: clock.now, sounds: new Set() };
    players.set(context, player);
    withhold(context, ["statechange"]);
    // Libraries wait for this even where the state is "running" from the start.
    nextTask(() => fire(context, "statechange"));
    if (!recording) suspend.call(context).catch(() => {});
    // The game believes that it plays already, while the browser may be waiting for a gesture.
    const isMuted = () => player.state === "running" && realState?.call(context) !== "running";
    const unmute = () => recording && isMuted() && resume.call(context).catch(() => {});
    for (const type of ["pointerup", "keydown"]) real.listen.call(realm, type, unmute, true);
    return context;
  });
  if (realm.webkitAudioContext) realm.webkitAudioContext = realm.AudioContext;
  /** @type {Record<string, (player: Player) => unknown>} */
  const answers = {
    currentTime: timeOf,
    state: (player) => player.state,
    baseLatency: () => 0,
    outputLatency: () => 0,
  };
  for (const [name, answer] of Object.entries(answers)) {
    override(
      prototype,
      name,
      (native) =>
        function () {
          const player = players.get(this);
          return player ? answer(player) : native?.call(this);
        },
    );
  }
  wrap(
    prototype,
    "getOutputTimestamp",
    () =>
      function () {
        return { contextTime: this.currentTime, performanceTime: realm.performance.now() };
      },
  );
  for (const [name, state] of Object.entries({ resume: "running", suspend: "suspended", close: "closed" })) {
    wrap(
      prototype,
      name,
      (native) =>
        async function () {
          const player = /** @type {Player} */ (players.get(this));
          if (player.state === "closed") throw new realm.DOMException("The context is closed.", "InvalidStateError");
          if (recording || name === "close") native.call(this).catch(() => {});
          await inTurn(name, real.Promise.resolve());
          if (player.state === state || player.state === "closed") return;
          Object.assign(player, { seconds: timeOf(player), since: clock.now, state });
          for (const sound of player.sounds) awaitEnd(player, sound);
          fire(this, "statechange");
        },
    );
  }
}

/** @param {AudioBufferSourceNode} node @param {number} offset @param {number} [duration] @returns {number} Seconds for which it sounds. */
function lengthOf({ buffer, loop, playbackRate, detune }, offset, duration) {
  if (!playbackRate) return Infinity;
  const length = Math.min(duration ?? Infinity, loop || !buffer ? Infinity : Math.max(0, buffer.duration - offset));
  return length / Math.abs(playbackRate.value * 2 ** (detune.value / 1200));
}

/** The browser throws for anything else. @param {unknown} value */
const isTime = (value) => Number(value) >= 0 && Number(value) < Infinity;

/** A replay starts no real sound: in a context that never runs it would never end, nor be freed. @param {Realm} realm */
function tameSources(realm) {
  for (const { prototype } of [realm.AudioScheduledSourceNode, realm.AudioBufferSourceNode]) {
    wrap(
      prototype,
      "start",
      (native) =>
        function (when = 0, offset = 0, duration = undefined) {
          const player = players.get(this.context);
          if (!player) return native.call(this, when, offset, duration);
          if (sounds.has(this)) throw new realm.DOMException("The node has been started.", "InvalidStateError");
          if (recording || ![when, offset, duration ?? 0].every(isTime))
            native.call(this, toReal(this.context, when), offset, duration);
          endings.silence(this);
          const start = Math.max(when, timeOf(player));
          const end = start + lengthOf(this, offset, duration);
          const sound = { node: this, start, offset, end, stop: Infinity, timer: null, isHeard: recording };
          sounds.set(this, sound);
          player.sounds.add(sound);
          awaitEnd(player, sound);
        },
    );
  }
  wrap(
    realm.AudioScheduledSourceNode.prototype,
    "stop",
    (native) =>
      function (when = 0) {
        const player = players.get(this.context);
        const sound = sounds.get(this);
        if (!player || !sound || !isTime(when)) return native.call(this, when);
        if (sound.isHeard) native.call(this, toReal(this.context, when));
        if (!player.sounds.has(sound)) return;
        sound.stop = when;
        awaitEnd(player, sound);
      },
  );
  override(
    realm.AudioBufferSourceNode.prototype,
    "loop",
    null,
    (native) =>
      function (loop) {
        native.call(this, loop);
        const [player, sound] = [players.get(this.context), sounds.get(this)];
        if (!player || !sound || !player.sounds.has(sound)) return;
        // One that stops looping plays its round to the end.
        const [length, round] = [sound.offset, 0].map((offset) => lengthOf(this, offset));
        const rounds = Math.max(0, Math.ceil((timeOf(player) - sound.start - length) / round));
        sound.end = loop ? Infinity : sound.start + length + (rounds ? rounds * round : 0);
        awaitEnd(player, sound);
      },
  );
}

/** In a replay that stays one, nothing is wired to the speakers, where it would pile up. @param {Realm} realm */
function spareDestination(realm) {
  for (const name of ["connect", "disconnect"]) {
    wrap(
      realm.AudioNode.prototype,
      name,
      (native) =>
        function (...args) {
          const { context } = this;
          if (!players.has(context) || args[0] !== context.destination) return native.apply(this, args);
          return name === "connect" ? args[0] : undefined;
        },
    );
  }
}

/** @param {Realm} realm */
export function installAudio(realm) {
  if (!realm.AudioContext) return;
  tameContexts(realm);
  tameSources(realm);
  endings.getAhead(realm.AudioScheduledSourceNode.prototype);
  if (!recording && !options.takeover) spareDestination(realm);
}
