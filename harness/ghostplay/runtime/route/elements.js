// Knows an element again after it has been renamed, reworded or moved.
import { dom } from "../kernel/dom.js";

/** How much each trait counts. */
const WEIGHTS = { tag: 1, id: 3, classes: 2, text: 3, labels: 2, nth: 2, size: 1, place: 1 };
/** The element that the trace names keeps the gesture, unless another is clearly more alike. */
const HEAD_START = 0.04;
const SAME = 0.97;
const LABELS = ["name", "type", "aria-label", "title", "alt", "placeholder", "href", "src", "role"];
const LONGEST = 60;
const MOST_ELEMENTS = 3000;
const MOST_FINDS = 3;

/** @param {Element} element */
const kindOf = (element) => `${element.localName}.${element.classList[0] ?? ""}`;

/** Its place among the siblings of its kind. @param {Element} element */
function nthOf(element) {
  let nth = 0;
  for (let other = element.previousElementSibling; other; other = other.previousElementSibling) {
    if (kindOf(other) === kindOf(element)) nth++;
  }
  return nth;
}

/** @param {Element} element @returns {Record<string, string>} */
export function traitsOf(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  const data = Object.values(/** @type {HTMLElement} */ (element).dataset ?? {});
  const labels = [...LABELS.map((name) => element.getAttribute(name)?.split("?")[0]), ...data].filter(Boolean);
  const traits = {
    tag: element.localName,
    id: element.getAttribute("id") ?? "",
    classes: element.getAttribute("class") ?? "",
    text: element.textContent ?? "",
    labels: labels.join(" ").replaceAll(location.host, ""),
    nth: String(nthOf(element)),
    size: [width, height].map(Math.round).join(" "),
    place: [left, top].map(Math.round).join(" "),
  };
  const brief = (/** @type {string} */ text) => text.trim().replace(/\s+/g, " ").slice(0, LONGEST).toWellFormed();
  return Object.fromEntries(Object.entries(traits).map(([name, text]) => [name, brief(text)]));
}

/** @param {string} text */
const wordsOf = (text) =>
  new Set(
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+|[^\s_-]/gu),
  );

/** From 0 to 1. @param {string} name @param {string} one @param {string} other */
function agreement(name, one, other) {
  if (one === other) return 1;
  if (name === "size" || name === "place") {
    const [a, b] = [one, other].map((text) => text.split(" ").map(Number));
    return 1 / (1 + Math.hypot(a[0] - b[0], a[1] - b[1]) / 20);
  }
  const [a, b] = [wordsOf(one), wordsOf(other)];
  return [...a].filter((word) => b.has(word)).length / (new Set([...a, ...b]).size || 1);
}

/** @param {Record<string, string>} sought @param {Record<string, string>} traits */
function likenessOf(sought, traits) {
  let [sum, most] = [0, 0];
  for (const [name, weight] of Object.entries(WEIGHTS)) {
    if (!sought[name]) continue;
    sum += weight * agreement(name, sought[name], traits[name]);
    most += weight;
  }
  return sum / most;
}

/** @param {Element} element */
export const isShown = (element) => element.checkVisibility({ visibilityProperty: true });

/** The visible elements that are most like the one described. @param {Record<string, string>} sought @param {any} named */
export function findElements(sought, named) {
  if (named?.nodeType === 1 && likenessOf(sought, traitsOf(named)) > SAME && isShown(named))
    return [{ element: named, likeness: 1 }];
  const all = dom.roots.flatMap((root) => [...root.querySelectorAll(":not(html, body)")]);
  return all
    .filter(isShown)
    .slice(0, MOST_ELEMENTS)
    .map((element) => ({
      element,
      likeness: likenessOf(sought, traitsOf(element)) + (element === named ? HEAD_START : 0),
    }))
    .sort((one, other) => other.likeness - one.likeness)
    .slice(0, MOST_FINDS);
}
