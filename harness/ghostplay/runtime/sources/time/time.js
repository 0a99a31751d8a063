// Every way to ask what time it is.
import { boot } from "../../kernel/boot.js";
import { clock, origin, readClock } from "../../kernel/clock.js";
import { override, wrap, wrapConstructor } from "../../kernel/patch.js";
import { real } from "../../kernel/real.js";

/** @import { Realm } from "../../kernel/boot.js" */

const start = real.Date.parse(boot.header.start);
const STAMP = Symbol("timeStamp");

export const timeOrigin = start + origin;
export const dateNow = () => Math.floor(start + readClock());
export const performanceNow = () => readClock() - origin;

/** @param {Realm} realm */
export function installTime(realm) {
  wrap(realm.Performance.prototype, "now", () => performanceNow);
  override(realm.Performance.prototype, "timeOrigin", () => () => timeOrigin);
  // An event is stamped when it is first asked, which is during its dispatch.
  override(
    realm.Event.prototype,
    "timeStamp",
    () =>
      function () {
        this[STAMP] ??= clock.now - origin;
        return this[STAMP];
      },
  );
  override(realm.AnimationTimeline?.prototype, "currentTime", () => () => clock.now - origin);
  wrapConstructor(realm, "File", (build, [parts, name, given]) =>
    build([parts, name, { lastModified: dateNow(), ...given }]),
  );
}
