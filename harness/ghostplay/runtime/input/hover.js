// A made event does not set `:hover` or `:active`, so a replay lacks any layout that depends on them.
import { adoptedSheets } from "../kernel/dom.js";

const STATE = /(?<!\\):(hover|active)\b/g;
const LAYOUT =
  /^(display|visibility|pointer-events|z-index|position|top|right|bottom|left|inset|(m(in|ax)-)?(width|height)|margin|padding|transform|translate|scale|rotate|clip|overflow|grid|flex|animation-name|content-visibility)/;

/** @param {any} holder  A sheet, or a rule. @returns {any[]} */
function rulesOf(holder) {
  try {
    return [...((holder.styleSheet ?? holder).cssRules ?? [])];
  } catch {
    // Another origin's sheet cannot be read.
    return [];
  }
}

/** @param {any} holder @param {string} outer  The selector of the rule around it. @returns {Generator<string>} */
function* layoutSelectors(holder, outer) {
  for (const rule of rulesOf(holder)) {
    /** @type {string} */
    const selector = rule.selectorText?.replaceAll(/(?<!\\)&/g, `:is(${outer})`) ?? outer;
    if (selector.match(STATE) && [...(rule.style ?? [])].some((name) => LAYOUT.test(name)))
      yield* selector.split(/(?<!\\),(?![^(]*\))/).filter((part) => part.match(STATE));
    yield* layoutSelectors(rule, selector);
  }
}

/** @param {Element} element @param {string} selector */
function matches(element, selector) {
  try {
    return element.matches(selector.replace(STATE, ":is(*)"));
  } catch {
    // A list that is nested deeply may have been split in the wrong place.
    return false;
  }
}

/**
 * Makes a test of whose hovering may move, show or hide an element: its own, or that of another.
 * @returns {(element: Element) => "own" | "other" | undefined}
 */
export function hoverEffects() {
  /** @type {Map<unknown, string[]>} */
  const byRoot = new Map();
  return (element) => {
    const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
    const selectors =
      byRoot.get(root) ??
      [...root.styleSheets, ...adoptedSheets(root)].flatMap((sheet) => [...layoutSelectors(sheet, "*")]);
    byRoot.set(root, selectors);
    const found = selectors.filter((selector) => matches(element, selector));
    if (found.some((selector) => /:(hover|active)\S*\s+\S/.test(selector))) return "other";
    return found.length ? "own" : undefined;
  };
}
