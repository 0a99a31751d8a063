// Reads from a computed style the parts that paint, in a form that does not depend on how the CSS was written.
import { fileHash } from "./contents.js";

/** @param {string} text */
const list = (text) => text.trim().split(/\s+/);
const SIDES = ["top", "right", "bottom", "left"];
const BACKGROUND = list("position size repeat origin attachment blend-mode").map((name) => `background-${name}`);
const BORDER_IMAGE = list("source slice width outset repeat").map((name) => `border-image-${name}`);
const OUTLINE = list("outline-style outline-width outline-color outline-offset");
const MASK = list("image position size repeat origin clip composite mode").map((name) => `mask-${name}`);
const DECORATION = list("line style color thickness").map((name) => `text-decoration-${name}`);
const TEXT = list(`font-size font-stretch font-variant font-feature-settings font-variation-settings letter-spacing
  -webkit-text-fill-color text-shadow -webkit-text-security writing-mode text-orientation direction
  text-emphasis-style -webkit-font-smoothing`);
export const IMAGE = list("object-fit object-position object-view-box image-rendering");
export const PADDING = list("padding border-width");
/** What places content whose place cannot be asked for, such as a control's text or a `::before`. */
export const INNER_LAYOUT =
  list(`display padding border-width text-align text-indent line-height vertical-align white-space
  word-spacing text-transform justify-content align-items align-content justify-items flex-direction gap`);
export const OUTER_LAYOUT = list(`position left top width height box-sizing margin float order align-self justify-self
  grid-area transform transform-origin translate`);
export const SVG_PAINT = list(`fill fill-opacity fill-rule stroke stroke-width stroke-opacity stroke-dasharray
  stroke-dashoffset stroke-linecap stroke-linejoin stroke-miterlimit paint-order vector-effect shape-rendering
  marker-start marker-mid marker-end`);
export const ADDRESS = /url\("((?:[^"\\]|\\.)*)"\)/g;

/** @param {CSSStyleDeclaration} style @param {string[]} names */
export const valuesOf = (style, names) => names.map((name) => style.getPropertyValue(name)).join("|");

/** @param {string} color */
export const isClear = (color) => /^rgba\(.*, 0\)$|\/ 0\)$/.test(color);

/** @param {string} value */
export const isSet = (value) => Boolean(value) && value !== "none";

/** Puts each file's content in place of its address. @param {string} text */
export const withContents = (text) =>
  text.includes("url(")
    ? text.replace(ADDRESS, (all, url) => (url[0] === "#" ? all : `file(${fileHash(url.replace(/\\(.)/g, "$1"))})`))
    : text;

/** No less than how far something with these lengths reaches beyond its box. @param {string} text */
export const reachOf = (text) =>
  (text.match(/[\d.]+(?=px)/g) ?? []).reduce((sum, length) => sum + 1.5 * Number(length), 0);

/** The background, border, shadow and outline, or "". @param {CSSStyleDeclaration} style */
export function boxPaint(style) {
  const { backgroundColor, backgroundImage, borderStyle, boxShadow, outlineStyle } = style;
  let background = isClear(backgroundColor) ? "" : backgroundColor;
  if (isSet(backgroundImage)) background += backgroundImage + valuesOf(style, BACKGROUND) + style.imageRendering;
  const clip = background && style.backgroundClip;
  if (background) background += clip;
  if (/content-box/.test(background)) background += style.padding;
  let border = "";
  for (const side of borderStyle === "none" ? [] : SIDES) {
    const [width, kind, color] = ["width", "style", "color"].map((part) =>
      style.getPropertyValue(`border-${side}-${part}`),
    );
    if (width !== "0px") border += `${side} ${width} ${isClear(color) ? "" : `${kind} ${color}`}|`;
  }
  if (!background && !/\)/.test(border) && !isSet(boxShadow)) border = "";
  let outside = isSet(boxShadow) ? boxShadow : "";
  if (isSet(outlineStyle) && style.outlineWidth !== "0px" && !isClear(style.outlineColor))
    outside += valuesOf(style, OUTLINE);
  if (isSet(style.borderImageSource)) outside += valuesOf(style, BORDER_IMAGE);
  if (isSet(style.backdropFilter)) outside += style.backdropFilter;
  if (isSet(style.columnRuleStyle)) outside += style.columnRule;
  const paint = background + border + outside;
  return {
    background: withContents(background),
    paint: paint && withContents(paint) + style.borderRadius + (border && style.borderCollapse),
    reach: reachOf(outside),
    clipsToText: clip.includes("text"),
    color: isClear(backgroundColor) ? "" : backgroundColor,
    image: isSet(backgroundImage) ? backgroundImage : "",
  };
}

/** @param {CSSStyleDeclaration} style */
export function textPaint(style) {
  const { webkitTextStrokeWidth: stroke, textShadow, webkitTextFillColor: color } = style;
  const outline = stroke === "0px" ? "" : stroke + style.webkitTextStrokeColor + style.paintOrder;
  return {
    paint: valuesOf(style, TEXT) + outline + style.unicodeBidi.includes("override"),
    face: `${style.fontStyle} ${style.fontWeight} % ${style.fontFamily}`,
    transform: style.textTransform,
    reach: reachOf(textShadow + outline),
    isClear: isClear(color) && !outline && !isSet(textShadow),
    color,
    font: `${style.fontWeight} ${style.fontSize}`,
  };
}

/** It is drawn on the text of all descendants. @param {CSSStyleDeclaration} style */
export const decorationOf = (style) =>
  isSet(style.textDecorationLine) ? valuesOf(style, DECORATION) + style.textUnderlineOffset : "";

/** What applies to an element and its descendants as one picture, and depends on its box. @param {CSSStyleDeclaration} style */
export function groupPaint(style) {
  const { filter, clipPath, mixBlendMode, clip } = style;
  let paint = [filter, clipPath, style.getPropertyValue("-webkit-box-reflect")].filter(isSet).join();
  if (mixBlendMode !== "normal") paint += mixBlendMode;
  if (clip !== "auto") paint += clip;
  if (isSet(style.maskImage)) paint += valuesOf(style, MASK);
  return withContents(paint);
}

/** The properties that `motionOf` and an element's box cover. None is inherited. */
export const MOTION = "left top right bottom width height transform translate rotate scale opacity z-index".split(" ");

/** What games change most often. A flat shift is left out, as the box has it. @param {CSSStyleDeclaration} style */
export function motionOf(style) {
  const { transform, rotate, scale, translate, opacity, zIndex } = style;
  const flat = /^matrix\((.*),.*,.*\)$/.exec(transform)?.[1];
  const turns = [
    flat === "1, 0, 0, 1" ? "" : (flat ?? transform),
    rotate === "0deg" ? "" : rotate,
    scale === "1" ? "" : scale,
  ];
  let turn = turns.filter(isSet).join(" ");
  if (translate.split(" ").length > 2) turn += translate;
  if (transform.startsWith("matrix3d")) turn += style.transformOrigin;
  return { turn, isTransformed: [transform, rotate, scale, translate].some(isSet), opacity: Number(opacity), zIndex };
}
