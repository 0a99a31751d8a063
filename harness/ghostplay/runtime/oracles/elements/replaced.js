// What an element shows that is neither its box nor its children: an image, a control's value, a marker, scroll bars.
import { steady } from "./addresses.js";
import { fileHash, glyphsHash, imageHash, nameOf } from "./contents.js";
import { partsPaint } from "./rules.js";
import { IMAGE, INNER_LAYOUT, isSet, PADDING, valuesOf, withContents } from "./styles.js";

/**
 * @import { Look } from "./looks.js"
 * @typedef {{paint: string, traits: Record<string, string>}} Content
 */

const CONTROL = ["appearance", "accent-color", "color-scheme", "resize", ...INNER_LAYOUT];
const GAUGE = ["min", "max", "low", "high", "optimum"];

/** Text whose place cannot be asked for. @param {Element} element @param {Look} look @param {string} text */
export const labelPaint = (element, look, text) =>
  look.text.paint +
  glyphsHash(element.ownerDocument, look.text.face, steady(text)) +
  valuesOf(look.style, INNER_LAYOUT);

/** @param {Look} look */
const framing = ({ style }) => valuesOf(style, IMAGE) + valuesOf(style, PADDING) + style.borderRadius;

/** @param {HTMLInputElement} control @returns {string} */
function valueShown(control) {
  const { localName, type, value } = control;
  if (localName === "select") {
    const { options, selectedOptions, multiple, size } = /** @type {HTMLSelectElement} */ (
      /** @type {unknown} */ (control)
    );
    const isList = multiple || size > 1;
    return Array.from(isList ? options : selectedOptions, ({ label, selected }) =>
      isList && selected ? `[${label}]` : label,
    ).join();
  }
  if (type === "checkbox" || type === "radio")
    return control.indeterminate ? "mixed" : control.checked ? "checked" : "unchecked";
  if (localName === "progress" && !control.hasAttribute("value")) return "";
  return type === "password" ? "*".repeat(value.length) : String(value);
}

/** @param {HTMLInputElement} control @param {Look} look @returns {Content} */
function controlContent(control, look) {
  const { localName, type = localName, scrollLeft, scrollTop } = control;
  const value = valueShown(control);
  const kind = /^(text|email|url|tel)$/.test(type) ? "text" : type;
  const limits = /^(range|meter|progress)$/.test(type) ? GAUGE.map((name) => control.getAttribute(name)) : "";
  const caret = control.matches(":focus") ? [control.selectionStart, control.selectionEnd, look.style.caretColor] : "";
  const image = type === "image" ? fileHash(control.src) : "";
  const label = labelPaint(control, look, value || (control.placeholder ?? ""));
  const state = [kind, !value, control.matches(":disabled"), limits, caret, image, scrollLeft, scrollTop];
  return { paint: state + label + valuesOf(look.style, CONTROL) + look.parts, traits: { value } };
}

/** @param {Element} element @param {Look} look @returns {Content | undefined} Nothing for one that shows its children. */
export function replacedContent(element, look) {
  switch (element.localName) {
    case "img": {
      const image = /** @type {HTMLImageElement} */ (element);
      const hash = imageHash(image);
      const shown = hash || labelPaint(element, look, image.alt);
      const swapped = look.style.content.includes("url(") ? withContents(look.style.content) : "";
      return {
        paint: shown + swapped + framing(look),
        traits: { image: nameOf(image.currentSrc || image.src), content: String(hash) },
      };
    }
    case "canvas":
      return { paint: `canvas${framing(look)}`, traits: {} };
    case "video":
    case "audio": {
      const { poster, controls } = /** @type {HTMLVideoElement} */ (element);
      return { paint: `video${poster && fileHash(poster)}${controls}${framing(look)}`, traits: {} };
    }
    case "iframe":
    case "object":
    case "embed": {
      const { contentDocument, src, data } = /** @type {HTMLIFrameElement & HTMLObjectElement} */ (element);
      const isOwn = element.localName === "iframe" && contentDocument;
      return { paint: `frame${isOwn ? "" : fileHash(src ?? data)}${framing(look)}`, traits: {} };
    }
    case "input":
    case "textarea":
    case "select":
    case "progress":
    case "meter":
      return controlContent(/** @type {HTMLInputElement} */ (element), look);
  }
}

/** A bullet, a number or the triangle of a `summary`. @param {Element} element @param {Look} look */
export function markerPaint(element, look) {
  const { listStyleType, listStyleImage, listStylePosition } = look.style;
  if (!isSet(listStyleType) && !isSet(listStyleImage) && !look.parts) return "";
  const list = element.parentElement;
  const siblings = /^(disc|circle|square)$/.test(listStyleType) ? [] : Array.from(list?.children ?? []);
  const before = siblings.slice(0, siblings.indexOf(element) + 1).map((item) => item.getAttribute("value"));
  const number = [list?.getAttribute("start"), list?.hasAttribute("reversed") && siblings.length, before];
  return number + listStylePosition + withContents(listStyleImage) + labelPaint(element, look, `${listStyleType}1`);
}

/** @param {Element} element @param {Look} look @param {boolean} [isRoot] */
export function scrollbarsPaint(element, look, isRoot) {
  if (!isRoot && !/auto|scroll/.test(look.style.overflow)) return "";
  const { clientWidth, clientHeight, offsetWidth, offsetHeight, clientLeft, clientTop } = /** @type {HTMLElement} */ (
    element
  );
  const view = /** @type {Window} */ (element.ownerDocument.defaultView);
  const [width, height] = isRoot
    ? [view.innerWidth, view.innerHeight]
    : [offsetWidth - 2 * clientLeft, offsetHeight - 2 * clientTop];
  const bars = [
    width - clientWidth > 1 && element.scrollHeight > clientHeight ? [element.scrollTop, element.scrollHeight] : "",
    height - clientHeight > 1 && element.scrollWidth > clientWidth ? [element.scrollLeft, element.scrollWidth] : "",
  ];
  return bars.some(Boolean)
    ? bars + look.style.getPropertyValue("scrollbar-color") + partsPaint(element, look.style, true)
    : "";
}
