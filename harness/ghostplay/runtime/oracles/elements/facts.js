// Tells what each element shows, so that `compare/element_changes.py` can put a difference into words.
// A fact's subject is an element's path, and its value is the traits that changed, as JSON, or "" once it shows nothing.
import { pathOf } from "../../input/targets.js";
import { clock } from "../../kernel/clock.js";
import { persistent } from "../../kernel/persistence.js";
import { real } from "../../kernel/real.js";
import { steady } from "./addresses.js";

/**
 * @import { ReportFact } from "../../kernel/oracles.js"
 * @import { Item } from "./items.js"
 * @typedef {Record<string, string>} Traits
 */

const FIRST_FACTS = 1000;
const FACTS_PER_FRAME = 0.4;
const MAX_LENGTH = 60;
/** A trait that changes this often, with no rest between, is told as null until it rests. */
const MAX_STREAK = 3;
const REST_FRAMES = 6;
/** While the budget is spent, the page is looked at only this often. */
const RETRY_FRAMES = 30;

const budget = persistent("element facts", { spent: 0 });
/** @type {Map<string, Record<string, string | null>>} */
const told = new Map();
/** The last value of each element's traits, and how restless they are. @type {Map<string, Record<string, {value: string, frame: number, streak: number}>>} */
let histories = new Map();
/** @type {Item[]} */
let shown = [];
let [isBehind, due] = [false, 0];

/** @param {Item[]} items @returns {Map<string, Traits>} */
function traitsByPath(items) {
  /** @type {Map<Element, Traits>} */
  const found = new Map();
  for (const { element, area, traits } of items) {
    const known = found.get(element);
    if (known) {
      if (known.text && traits.text) known.text += ` ${traits.text}`;
      for (const name of Object.keys(traits)) known[name] ||= traits[name];
    } else {
      const [place, size] = [
        [area.left, area.top],
        [area.right - area.left, area.bottom - area.top],
      ];
      const box = { place: place.map(Math.round).join(", "), size: traits.text ? "" : size.map(Math.round).join("x") };
      found.set(element, { ...box, ...traits });
    }
  }
  return new Map(Array.from(found, ([element, traits]) => [pathOf(element), traits]));
}

/** @param {string} path @param {Traits} traits @param {(typeof histories)} before @returns {Record<string, string | null>} */
function news(path, traits, before) {
  const [history, known] = [before.get(path) ?? {}, told.get(path) ?? {}];
  histories.set(path, history);
  /** @type {Record<string, string | null>} */
  const changed = {};
  for (const name of Object.keys({ ...known, ...traits })) {
    const value = steady(traits[name] ?? "").slice(0, MAX_LENGTH);
    history[name] ??= { value, frame: -REST_FRAMES, streak: 0 };
    const last = history[name];
    if (clock.frame - last.frame >= REST_FRAMES) last.streak = 0;
    if (last.value !== value) Object.assign(last, { value, frame: clock.frame, streak: last.streak + 1 });
    const now = last.streak > MAX_STREAK ? null : value;
    if (now === null) due = Math.min(due, last.frame + REST_FRAMES);
    if (now !== (name in known ? known[name] : "")) changed[name] = now;
  }
  return changed;
}

/** The subject "" stands for the page: it is "new", or its facts are "behind" or "current". @param {ReportFact} reportFact */
export function startFacts(reportFact) {
  reportFact("", "new");
}

/** @param {ReportFact} reportFact @param {Item[]} [items]  The picture, if it was taken anew. */
export function reportChanges(reportFact, items) {
  shown = items ?? shown;
  if (clock.frame < due && (isBehind || !items)) return;
  const [now, before] = [traitsByPath(shown), histories];
  [histories, due] = [new Map(), Infinity];
  const gone = [...told.keys()].filter((path) => !now.has(path));
  const changed = Array.from(now, ([path, traits]) => ({ path, traits: news(path, traits, before) })).filter(
    ({ traits }) => Object.keys(traits).length,
  );
  const cost = gone.length + changed.length;
  const isTooMuch = budget.spent + cost > FIRST_FACTS + FACTS_PER_FRAME * clock.frame;
  if (isTooMuch !== isBehind) reportFact("", isTooMuch ? "behind" : "current");
  isBehind = isTooMuch;
  if (isBehind) {
    due = clock.frame + RETRY_FRAMES;
    return;
  }
  budget.spent += cost;
  for (const path of gone) {
    told.delete(path);
    reportFact(path, "");
  }
  for (const { path, traits } of changed) {
    told.set(path, { ...told.get(path), ...traits });
    reportFact(path, real.stringify(traits));
  }
}
