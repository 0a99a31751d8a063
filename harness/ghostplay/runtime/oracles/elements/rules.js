// What the style sheets' text tells: how far a change can reach, and how the parts are styled that have no computed style.
import { dom } from "../../kernel/dom.js";
import { isInPage } from "./changes.js";
import { rulesWithin, sheetsIn } from "./sheets.js";
import { MOTION, withContents } from "./styles.js";

const FAR = new RegExp(`@container|container(-type)?:|anchor|\\[style|[{;] (${MOTION.join("|")}|all): inherit`);
const PART = /::(?!before|after|part|slotted)[\w-]+.*$/;

export const rules = {
  /** A change of one element may restyle any other. */
  reachAll: false,
  /** The same, but not for a change of the `style` attribute. */
  reachAncestors: false,
  reachSiblings: false,
  generateContent: false,
  /** Those for a placeholder, a slider's thumb, a first letter and so on. @type {{selector: string, text: string}[]} */
  parts: [],
};

/** @param {CSSStyleSheet | CSSRule} holder @param {string} outer  The selector around it. @param {string} conditions */
function read(holder, outer, conditions) {
  const found = rulesWithin(holder);
  if (!found) rules.reachAll = rules.generateContent = true;
  for (const rule of /** @type {(CSSStyleRule & CSSConditionRule)[]} */ (found ?? [])) {
    const selector = rule.selectorText?.replaceAll("&", `:is(${outer})`) ?? outer;
    rules.reachAll ||= FAR.test(rule.cssText);
    rules.reachAncestors ||= /:has\(|:(in)?valid|:dir\(|:empty.*[+~]/.test(selector);
    rules.reachSiblings ||= /[+~]|:(nth|first|last|only)-|:empty/.test(selector);
    rules.generateContent ||= /:(before|after)/.test(selector);
    for (const one of rule.selectorText && PART.test(selector) ? selector.split(/,(?![^(]*\))/) : []) {
      const part = PART.exec(one)?.[0];
      const text = conditions + part + rule.style.cssText;
      if (part) rules.parts.push({ selector: one.replace(PART, "").replace(/(^|[\s>+~])$/, "$1*"), text });
    }
    read(rule, selector, conditions + (rule.conditionText ?? ""));
  }
}

export function readRules() {
  Object.assign(rules, {
    reachAll: false,
    reachAncestors: false,
    reachSiblings: false,
    generateContent: false,
    parts: [],
  });
  for (const sheet of new Set(dom.roots.filter(isInPage).flatMap(sheetsIn))) read(sheet, "*", "");
}

/** Which parts each kind of element has. Others have them if the rule's selector says so. @param {Element} element @param {string} text */
const canHave = (element, text) =>
  /::(first-l|marker|backdrop|details)/.test(text) ||
  (/::-webkit-scrollbar/.test(text)
    ? false
    : !/::selection/.test(text) && /^(input|textarea|select|progress|meter|summary)$/.test(element.localName));

/** The rules for an element's parts, with their variables filled in. @param {Element} element @param {CSSStyleDeclaration} style @param {boolean} [ofScrollbars] */
export function partsPaint(element, style, ofScrollbars = false) {
  let paint = "";
  for (const { selector, text } of rules.parts) {
    try {
      if ((ofScrollbars ? text.includes("scrollbar") : canHave(element, text)) && element.matches(selector))
        paint += text;
    } catch {
      paint += text;
    }
  }
  return withContents(paint.replace(/var\((--[\w-]+)\)?/g, (all, name) => style.getPropertyValue(name) || all));
}
