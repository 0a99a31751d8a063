// Tilt and motion are input like any other.
import { override, pin } from "../kernel/patch.js";
import { installKind } from "./capture.js";

/** @import { SensorEntry } from "../protocol.js" */

const ANGLES = ["alpha", "beta", "gamma"];
const AXES = ["x", "y", "z"];
/** The fields of each event, in the order that the trace keeps them. @type {Record<string, string[][]>} */
const FIELDS = {
  deviceorientation: ANGLES.map((angle) => [angle]),
  devicemotion: [
    ...["acceleration", "accelerationIncludingGravity"].flatMap((group) => AXES.map((axis) => [group, axis])),
    ...ANGLES.map((angle) => ["rotationRate", angle]),
  ],
};

/** @param {SensorEntry["type"]} type @returns {import("./capture.js").Kind<SensorEntry>} */
const kindOf = (type) => ({
  types: [type],
  // A machine without the sensor sends nulls, by which games tell.
  read: (event) => ({ values: FIELDS[type].map(([name, part]) => (part ? event[name]?.[part] : event[name]) ?? null) }),
  make({ values = [] }) {
    /** @type {any} */
    const event = new Event(type);
    for (const [at, [name, part]] of FIELDS[type].entries())
      event[name] = part ? { ...event[name], [part]: values[at] } : values[at];
    return event;
  },
});

/** @param {import("../kernel/boot.js").Realm} realm */
export function installSensors(realm) {
  /** Listening turns the sensors on, so it waits until the game does. @type {Set<string>} */
  const wanted = new Set();
  const { addEventListener } = realm;
  /** @param {string} type @param {EventListenerOrEventListenerObject} listener @param {any} [settings] */
  function add(type, listener, settings) {
    if (Object.hasOwn(FIELDS, type) && !wanted.has(type)) {
      wanted.add(type);
      installKind(realm, kindOf(/** @type {SensorEntry["type"]} */ (type)));
    }
    addEventListener.call(realm, type, listener, settings);
  }
  pin(realm, "addEventListener", add);
  // Not every engine has these.
  for (const type of Object.keys(FIELDS)) {
    /** @type {any} */
    let handler = null;
    const call = (/** @type {Event} */ event) => handler?.call(realm, event);
    const set = (/** @type {unknown} */ given) => {
      handler = given;
      add(type, call);
    };
    override(
      realm,
      `on${type}`,
      () => () => handler,
      () => set,
    );
  }
  // Games look for these before they listen.
  for (const name of /** @type {const} */ (["DeviceOrientationEvent", "DeviceMotionEvent"]))
    if (!realm[name]) pin(realm, name, class extends realm.Event {});
}
