// SVG shapes, and the gradients, symbols and clips that they refer to.
import { hashText } from "../../kernel/hash.js";
import { fileHash } from "./contents.js";
import { absolutePath } from "./paths.js";
import { ADDRESS, SVG_PAINT, valuesOf } from "./styles.js";

export const SVG = "http://www.w3.org/2000/svg";
/** These paint only where something refers to them. */
export const DEFINITIONS =
  /^(defs|symbol|clipPath|mask|marker|pattern|filter|\w+Gradient|title|desc|metadata|style|script)$/;
export const SHAPES = /^(path|rect|circle|ellipse|line|polyline|polygon|use|image)$/;
const GEOMETRY = /^(points|[xy][12]?|[cr][xy]|r|width|height|pathLength|preserveAspectRatio)$/;
const NAMES = /^(d|id|class|style|role|tabindex|(data|aria)-.*|(xlink:)?href|xmlns.*)$/;
const SHAPE_STYLE = [...SVG_PAINT, ..."x y cx cy r rx ry".split(" ")];
const DEFINED_STYLE = [
  ...SHAPE_STYLE,
  ..."display visibility opacity transform filter clip-path clip-rule mask-image color font stop-color stop-opacity flood-color flood-opacity".split(
    " ",
  ),
];
const { getComputedStyle: computed } = self;

/** The definitions read for this picture. @type {Map<Element, number>} */
export const definitions = new Map();

/** @param {Element} element @param {string} id */
function definitionHash(element, id) {
  const target = /** @type {Document} */ (element.getRootNode()).getElementById(id);
  if (!target) return 0;
  if (!definitions.has(target)) {
    // A definition may refer to itself.
    definitions.set(target, 0);
    definitions.set(target, hashText(definitionText(target)));
  }
  return definitions.get(target);
}

/** Puts what each `url(#id)` refers to in its place. @param {Element} element @param {string} paint */
export const withDefinitions = (element, paint) =>
  paint.includes("url(")
    ? paint.replace(ADDRESS, (_, url) => `(${definitionHash(element, url.split("#").pop())})`)
    : paint;

/** @param {Element} element @param {(name: string) => boolean} counts */
function attributesOf(element, counts) {
  const names = element.getAttributeNames().filter(counts).sort();
  const link = element.getAttribute("href") ?? element.getAttribute("xlink:href");
  const address = link && URL.parse(link, element.baseURI)?.href;
  const linked = link?.[0] === "#" ? definitionHash(element, link.slice(1)) : address && fileHash(address);
  return `${element.localName} ${linked} ${names.map((name) => `${name}=${element.getAttribute(name)}`)}`;
}

/** Not every engine has `d` as a style. @param {Element} element @param {CSSStyleDeclaration} style */
function pathOf(element, style) {
  if (element.localName !== "path") return "";
  const styled = style.getPropertyValue("d");
  return absolutePath(styled ? (styled.split('"')[1] ?? "") : (element.getAttribute("d") ?? ""));
}

/** @param {Element} element @returns {string} */
function definitionText(element) {
  const own = computed.call(self, element);
  const style = withDefinitions(element, valuesOf(own, DEFINED_STYLE)) + pathOf(element, own);
  const within = element.firstElementChild ? Array.from(element.children, definitionText) : "";
  const text = /^(text|tspan|textPath)$/.test(element.localName) ? element.textContent : "";
  return `${attributesOf(element, (name) => !NAMES.test(name))} ${style} ${text} (${within})`;
}

/** @param {Element} element @param {CSSStyleDeclaration} style @returns {{paint: string, reach: number}} */
export function shapePaint(element, style) {
  const {
    a = 1,
    b = 0,
    c = 0,
    d = 1,
    e = 0,
    f = 0,
  } = /** @type {SVGGraphicsElement} */ (element).getScreenCTM?.() ?? {};
  const geometry =
    attributesOf(element, (name) => GEOMETRY.test(name) || /^(d[xy]|rotate|startOffset)$/.test(name)) +
    pathOf(element, style);
  const paint =
    withDefinitions(element, valuesOf(style, SHAPE_STYLE)) + (element.localName === "use" ? style.color : "");
  const stroke = style.stroke === "none" ? 0 : Number.parseFloat(style.strokeWidth);
  const reach = 2 * stroke * Math.max(1, ...[a, b, c, d].map(Math.abs));
  return { paint: geometry + paint + [a, b, c, d, e, f].map((number) => number.toFixed(3)), reach };
}
