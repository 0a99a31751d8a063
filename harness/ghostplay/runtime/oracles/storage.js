// What Web Storage, the game's cookies and IndexedDB hold at the end of each frame in which that has changed.
import { noteEffect } from "../kernel/effects.js";
import { hashText } from "../kernel/hash.js";
import { defineOracle } from "../kernel/oracles.js";
import { override } from "../kernel/patch.js";
import { persistent } from "../kernel/persistence.js";
import { addStep } from "../kernel/phases.js";
import { real } from "../kernel/real.js";
import { areas, storageVersion } from "../sources/storage/storage.js";
import { withinBudget } from "./data/budget.js";
import { followRecords } from "./data/records.js";
import { outline, parsed, portable } from "./data/values.js";

/** @import { Realm } from "../kernel/boot.js" */

/** `told` has a digest of each subject's last fact, and `unsure` the outlines that may differ from it. */
const saves = persistent("saves", {
  told: /** @type {Record<string, number>} */ ({}),
  unsure: /** @type {[string, unknown[]][]} */ ([]),
  /** The subjects in Web Storage. */
  items: /** @type {string[]} */ ([]),
});

/** @param {string} subject @param {unknown[]} outlines */
function save(subject, outlines) {
  saves.unsure.push([portable(subject), outlines]);
  noteEffect("storage", subject);
}

/** @param {string} text */
const outlineOf = (text) => (/^(0|-?[1-9]\d{0,14})$/.test(text) ? Number(text) : outline(parsed(portable(text))));

/** @returns {() => void} Looks for changes. */
function watchItems() {
  let version = -1;
  /** @type {Map<string, string>} */
  let texts = new Map();
  return () => {
    if (version === storageVersion) return;
    version = storageVersion;
    const before = texts;
    texts = new Map(areas.localStorage);
    for (const [key, text] of areas.sessionStorage) texts.set(`sessionStorage.${key}`, text);
    for (const [subject, text] of texts) if (before.get(subject) !== text) save(subject, [outlineOf(text)]);
    for (const subject of saves.items) if (!texts.has(subject)) save(subject, []);
    saves.items = [...texts.keys()];
  };
}

/** @param {unknown[]} outlines */
const digestOf = (outlines) => hashText(real.stringify(outlines));

/** Cookies that only a server sets are not the game's doing. @param {Realm} realm */
function followCookies(realm) {
  const { prototype } = realm.Document;
  const read = /** @type {() => string} */ (Object.getOwnPropertyDescriptor(prototype, "cookie")?.get);
  /** @param {string} name */
  const held = (name) =>
    read()
      .split("; ")
      .flatMap((pair) => (pair.startsWith(`${name}=`) ? [outlineOf(unescaped(pair.slice(name.length + 1)))] : []));
  override(prototype, "cookie", null, (native) => (given) => {
    const line = String(given);
    const name = line.split(/[=;]/)[0].trim();
    saves.told[`:cookie.${name}`] ??= digestOf(held(name));
    native(line);
    save(`cookie.${name}`, held(name));
  });
}

/** @param {string} text */
function unescaped(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

defineOracle("storage", (realm, reportFact) => {
  followCookies(realm);
  followRecords(realm, save);
  if (realm !== self) return;
  const [lookAtItems, reportSave] = [watchItems(), withinBudget(reportFact)];
  addStep("observe", "oracles", () => {
    lookAtItems();
    if (!saves.unsure.length) return;
    const latest = [...new Map(saves.unsure.splice(0))].sort(([a], [b]) => (a < b ? -1 : 1));
    for (const [subject, outlines] of latest) {
      // The colon keeps a key such as `constructor` apart from an object's own members.
      const [key, digest] = [`:${subject}`, digestOf(outlines)];
      if (digest !== (saves.told[key] ?? digestOf([]))) reportSave(subject, outlines);
      saves.told[key] = digest;
    }
  });
});
