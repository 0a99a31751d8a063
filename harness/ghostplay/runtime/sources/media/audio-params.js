// The value of an AudioParam, such as a volume that fades. A browser works it out only while it really plays.
import { keepWith } from "../../kernel/handles.js";
import { override, wrap } from "../../kernel/patch.js";
import { toReal } from "./audio.js";

/** @import { OpenRealm } from "../../kernel/boot.js" */

/**
 * @typedef {{time: number, value: number, ramp?: "linear" | "exponential", decay?: number}} Change
 *   A ramp ends at `time`. A change with `decay` starts then, and nears its value for ever.
 * @typedef {{context: BaseAudioContext, changes: Change[]}} Timeline
 */

const PARAMS = {
  AudioBufferSourceNode: ["playbackRate", "detune"],
  BiquadFilterNode: ["frequency", "detune", "Q", "gain"],
  ConstantSourceNode: ["offset"],
  DelayNode: ["delayTime"],
  DynamicsCompressorNode: ["threshold", "knee", "ratio", "attack", "release"],
  GainNode: ["gain"],
  OscillatorNode: ["frequency", "detune"],
  PannerNode: ["positionX", "positionY", "positionZ", "orientationX", "orientationY", "orientationZ"],
  StereoPannerNode: ["pan"],
};
const natives = Object.getOwnPropertyDescriptors(self.AudioParam?.prototype ?? {});
/** @type {WeakMap<object, Timeline>} */
const timelines = new WeakMap();

/** @param {Change[]} changes @param {number} now */
function valueAt(changes, now) {
  let [last, from] = [changes[0], changes[0].value];
  /** @param {number} time */
  const reached = (time) =>
    last.decay ? last.value + (from - last.value) * Math.exp((last.time - time) / last.decay) : last.value;
  for (const change of changes) {
    if (change.time > now) {
      if (!change.ramp) break;
      const [start, part] = [reached(last.time), (now - last.time) / (change.time - last.time)];
      if (change.ramp === "linear") return start + (change.value - start) * part;
      return start * change.value > 0 ? start * Math.exp(Math.log(change.value / start) * part) : start;
    }
    from = reached(change.time);
    last = change;
  }
  return reached(now);
}

/** @param {Timeline} timeline @param {Change} change */
function insert({ context, changes }, change) {
  const now = context.currentTime;
  // A ramp with nothing ahead of it starts now.
  if (changes[0].time < 0) changes[0].time = now;
  change.time = Math.max(change.time, now);
  changes.splice(changes.findLastIndex(({ time }) => time <= change.time) + 1, 0, change);
  changes.splice(
    0,
    changes.findLastIndex(({ time, decay }) => time <= now && !decay),
  );
}

/** @param {Timeline} timeline @param {number} from */
function cancel(timeline, from) {
  timeline.changes = timeline.changes.filter(({ time }, at) => time < from || at === 0);
}

/** What each method does to a timeline. @type {Record<string, (timeline: Timeline, ...args: any[]) => void>} */
const METHODS = {
  setValueAtTime: (timeline, value, time) => insert(timeline, { time, value: +value }),
  linearRampToValueAtTime: (timeline, value, time) => insert(timeline, { time, value: +value, ramp: "linear" }),
  exponentialRampToValueAtTime: (timeline, value, time) =>
    insert(timeline, { time, value: +value, ramp: "exponential" }),
  setTargetAtTime: (timeline, value, time, decay) => insert(timeline, { time, value: +value, decay }),
  setValueCurveAtTime(timeline, values, start, duration) {
    const step = duration / (values.length - 1);
    Array.from(values).forEach((value, at) => {
      insert(timeline, { time: start + at * step, value, ramp: at ? "linear" : undefined });
    });
  },
  cancelScheduledValues: cancel,
  cancelAndHoldAtTime(timeline, time) {
    const value = valueAt(timeline.changes, time);
    const ramp = timeline.changes.find((change) => change.time >= time)?.ramp;
    cancel(timeline, time);
    insert(timeline, { time, value, ramp });
  },
};

/** @param {OpenRealm} realm */
export function installAudioParams(realm) {
  if (!realm.AudioParam) return;
  // A parameter does not know its context, but its node does.
  for (const [node, names] of Object.entries(PARAMS)) {
    for (const name of names) {
      override(
        realm[node].prototype,
        name,
        (native) =>
          function () {
            const param = native.call(this);
            if (timelines.has(param)) return param;
            keepWith(this, param);
            timelines.set(param, {
              context: this.context,
              changes: [{ time: -1, value: Number(natives.value.get?.call(param)) }],
            });
            return param;
          },
      );
    }
  }
  const { prototype } = realm.AudioParam;
  for (const [name, apply] of Object.entries(METHODS)) {
    const timeAt = name.startsWith("cancel") ? 0 : 1;
    wrap(
      prototype,
      name,
      (native) =>
        function (...args) {
          const timeline = timelines.get(this);
          if (!timeline || args.length <= timeAt) return native.apply(this, args);
          native.apply(this, args.with(timeAt, toReal(timeline.context, args[timeAt])));
          apply(timeline, ...args);
          return this;
        },
    );
  }
  override(
    prototype,
    "value",
    (native) =>
      function () {
        const timeline = timelines.get(this);
        return timeline ? Math.fround(valueAt(timeline.changes, timeline.context.currentTime)) : native.call(this);
      },
    (native) =>
      function (value) {
        native.call(this, value);
        const timeline = timelines.get(this);
        if (timeline) insert(timeline, { time: 0, value: +value });
      },
  );
}
