// The trace's locale and time zone, as the defaults of Intl and of every `toLocale` method.
import { boot } from "../../kernel/boot.js";
import { override, wrap } from "../../kernel/patch.js";
import { dateNow } from "../time/time.js";

const { locale, timezone } = boot.header;
const FORMATS = [
  "Collator",
  "DateTimeFormat",
  "DisplayNames",
  "DurationFormat",
  "ListFormat",
  "NumberFormat",
  "PluralRules",
  "RelativeTimeFormat",
  "Segmenter",
];

/** @param {any} locales */
const orOurs = (locales) => (locales === undefined || locales?.length === 0 ? locale : locales);
/** @param {any} given */
const inOurZone = (given) => ({ ...given, timeZone: given?.timeZone ?? timezone });
/** Engines disagree on whether a narrow space stands before AM and PM. @param {string} text */
const plainSpaces = (text) => text.replaceAll("\u202f", " ");

/** @param {any} realm */
export function installLocale(realm) {
  for (const name of FORMATS) {
    const Format = realm.Intl[name];
    if (!Format) continue;
    /** @param {any[]} args */
    const filled = ([locales, given]) => [orOurs(locales), name === "DateTimeFormat" ? inOurZone(given) : given];
    realm.Intl[name] = new Proxy(Format, {
      construct: (_, args, target) => Reflect.construct(Format, filled(args), target),
      apply: (_, self, args) => Format.apply(self, filled(args)),
    });
  }
  const dates = realm.Intl.DateTimeFormat.prototype;
  override(
    dates,
    "format",
    (native) =>
      function () {
        const format = native.call(this);
        return (date = dateNow()) => plainSpaces(format(date));
      },
  );
  wrap(
    dates,
    "formatToParts",
    (native) =>
      function (date = dateNow()) {
        return native.call(this, date).map((/** @type {any} */ part) => ({ ...part, value: plainSpaces(part.value) }));
      },
  );
  for (const name of ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"]) {
    wrap(
      realm.Date.prototype,
      name,
      (native) =>
        function (locales, given) {
          return plainSpaces(native.call(this, orOurs(locales), inOurZone(given)));
        },
    );
  }
  for (const name of ["Instant", "PlainDate", "PlainDateTime", "PlainTime", "ZonedDateTime"]) {
    wrap(
      realm.Temporal?.[name].prototype,
      "toLocaleString",
      (native) =>
        function (locales, given) {
          return plainSpaces(native.call(this, orOurs(locales), name === "Instant" ? inOurZone(given) : given));
        },
    );
  }
  for (const [Kind, name] of [
    [realm.Number, "toLocaleString"],
    [realm.BigInt, "toLocaleString"],
    [realm.String, "toLocaleLowerCase"],
    [realm.String, "toLocaleUpperCase"],
  ]) {
    wrap(
      Kind.prototype,
      name,
      (native) =>
        function (locales, given) {
          return native.call(this, orOurs(locales), given);
        },
    );
  }
  wrap(
    realm.String.prototype,
    "localeCompare",
    (native) =>
      function (other, locales, given) {
        return native.call(this, other, orOurs(locales), given);
      },
  );
  const { prototype } = realm.Navigator ?? realm.WorkerNavigator;
  const languages = Object.freeze([locale]);
  override(prototype, "language", () => () => locale);
  override(prototype, "languages", () => () => languages);
}
