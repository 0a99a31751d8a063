// Date and Temporal: the virtual time, in the trace's time zone. Done in the page, so it holds where no driver can set it.
import { boot } from "../../kernel/boot.js";
import { pin, wrap } from "../../kernel/patch.js";
import { real } from "../../kernel/real.js";
import { dateNow } from "./time.js";

const zone = boot.header.timezone;
const { DateTimeFormat } = Intl;
const { getTime, setTime, getTimezoneOffset } = Date.prototype;
const { parse, UTC } = Date;
const MINUTE = 60_000;
const DAY = 86_400_000;
const PARTS = ["FullYear", "Month", "Date", "Day", "Hours", "Minutes", "Seconds", "Milliseconds"];
const NAMES_ZONE = /^[+-]?\d+(-\d+){0,2}$|(z|gmt|utc?|[ecmp][sd]t)\b|\d:\d\d(\.\d+)? ?[+-]\d\d/i;

/** @type {Intl.DateTimeFormat | undefined} */
let formatter;
/** @type {Intl.DateTimeFormat | undefined} */
let namer;
const latest = { minute: Number.NaN, offset: 0 };

/** Milliseconds by which the zone is ahead of UTC. @param {number} time */
function offsetAt(time) {
  if (zone === "UTC" || !(Math.abs(time) <= 8.64e15)) return 0;
  if (Math.floor(time / MINUTE) !== latest.minute) {
    formatter ??= new DateTimeFormat("en-US", { timeZone: zone, timeZoneName: "longOffset" });
    const [, sign, hours = 0, minutes = 0, seconds = 0] =
      /GMT(?:(.)(\d+):(\d+)(?::(\d+))?)?/.exec(formatter.format(time)) ?? [];
    latest.offset = (sign === "+" ? 1000 : -1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
    latest.minute = Math.floor(time / MINUTE);
  }
  return latest.offset;
}

/** The instant at which the zone's clocks show `wall`; around a change, by the earlier offset. @param {number} wall */
function instantOf(wall) {
  const [early, late] = [offsetAt(wall - DAY), offsetAt(wall + DAY)];
  return offsetAt(wall - early) === early || offsetAt(wall - late) !== late ? wall - early : wall - late;
}

/** A date whose UTC fields are the local fields of `date`. @param {Date} date @returns {any} */
function wallOf(date) {
  const time = getTime.call(date);
  return new real.Date(time + offsetAt(time));
}

/** @param {unknown} given */
function parseHere(given) {
  const text = String(given).trim();
  const time = parse(text);
  return NAMES_ZONE.test(text) ? time : instantOf(time - getTimezoneOffset.call(new real.Date(time)) * MINUTE);
}

/** Such as "Eastern Standard Time". @param {Date} date */
function nameAt(date) {
  namer ??= new DateTimeFormat("en-US", { timeZone: zone, timeZoneName: "long" });
  return namer.formatToParts(date).at(-1)?.value;
}

/** @param {Date} date @returns {string[]} The two halves of `toString`. */
function describe(date) {
  const [weekday, day, month, year, time] = wallOf(date).toUTCString().replace(",", "").split(" ");
  if (!time) return ["Invalid Date"];
  const minutes = Math.trunc(offsetAt(getTime.call(date)) / MINUTE);
  const digits = String(Math.trunc(Math.abs(minutes) / 60) * 100 + (Math.abs(minutes) % 60)).padStart(4, "0");
  const name = zone === "UTC" ? "Coordinated Universal Time" : nameAt(date);
  return [`${weekday} ${month} ${day} ${year}`, `${time} GMT${minutes < 0 ? "-" : "+"}${digits} (${name})`];
}

/** @param {object} prototype */
function tameLocalFields(prototype) {
  for (const part of PARTS) {
    wrap(
      prototype,
      `get${part}`,
      () =>
        function () {
          return wallOf(this)[`getUTC${part}`]();
        },
    );
    wrap(
      prototype,
      `set${part}`,
      () =>
        function (...args) {
          return setTime.call(this, instantOf(wallOf(this)[`setUTC${part}`](...args)));
        },
    );
  }
  /** @type {Record<string, (date: Date) => unknown> & {toString: (date: Date) => string}} */
  const answers = {
    getYear: (date) => date.getFullYear() - 1900,
    getTimezoneOffset: (date) => (getTime.call(date) - getTime.call(wallOf(date))) / MINUTE,
    toString: (date) => describe(date).join(" "),
    toDateString: (date) => describe(date)[0],
    toTimeString: (date) => describe(date).at(-1),
  };
  for (const [name, answer] of Object.entries(answers)) {
    wrap(
      prototype,
      name,
      () =>
        function () {
          return answer(this);
        },
    );
  }
}

/** @param {any} Temporal */
function tameTemporal({ Now, Instant }) {
  const zoned = (timeZone = zone) => Instant.fromEpochMilliseconds(dateNow()).toZonedDateTimeISO(timeZone);
  wrap(Now, "instant", () => () => zoned().toInstant());
  wrap(Now, "timeZoneId", () => () => zone);
  wrap(Now, "zonedDateTimeISO", () => zoned);
  for (const kind of ["DateTime", "Date", "Time"])
    wrap(Now, `plain${kind}ISO`, () => (timeZone) => zoned(timeZone)[`toPlain${kind}`]());
}

/** @param {any} realm */
export function installDates(realm) {
  const Native = realm.Date;
  tameLocalFields(Native.prototype);
  wrap(
    realm,
    "Date",
    () =>
      function (...args) {
        if (!new.target) return new Native(dateNow()).toString();
        let [value] = args;
        if (args.length === 0) value = dateNow();
        else if (args.length > 1) value = instantOf(Reflect.apply(UTC, null, args));
        else if (typeof value === "string") value = parseHere(value);
        return Reflect.construct(Native, [value], new.target);
      },
  );
  realm.Date.prototype = Native.prototype;
  pin(Native.prototype, "constructor", realm.Date);
  for (const [name, value] of Object.entries({ now: dateNow, parse: parseHere, UTC })) pin(realm.Date, name, value);
  if (realm.Temporal) tameTemporal(realm.Temporal);
}
