// Backgrounds and the like load without any event, and images decode late. A screenshot waits for them all.
import { adoptedSheets, dom } from "../../kernel/dom.js";
import { reportOnce } from "../../kernel/link.js";
import { addStep } from "../../kernel/phases.js";
import { real } from "../../kernel/real.js";
import { copyOf } from "./images.js";

const decode = self.HTMLImageElement?.prototype.decode;

/** The text of a sheet's rules, but for its fonts. @param {CSSStyleSheet | null} sheet @returns {string} */
function textOf(sheet) {
  try {
    return Array.from(sheet?.cssRules ?? [], (/** @type {any} */ rule) =>
      rule.styleSheet ? textOf(rule.styleSheet) : rule.cssText.startsWith("@font-face") ? "" : rule.cssText,
    ).join("");
  } catch {
    // Another origin's sheet may say anything.
    return "url( ::before";
  }
}

/** @param {Document | ShadowRoot} root */
export const rulesIn = (root) => [...root.styleSheets, ...adoptedSheets(root)].map(textOf).join("");

/** Asking every element for its styles is slow, so it is done only where a style names a file. @param {Document | ShadowRoot} root */
function* urlsIn(root) {
  const rules = rulesIn(root);
  const isNamed =
    root.nodeType !== 9 || rules.includes("url(") || root.querySelector('[style*="url(" i], [background]');
  const parts = /:(before|after)/.test(rules) ? [null, "::before", "::after"] : [null];
  for (const element of isNamed ? root.querySelectorAll("html, body, body *, :host *") : []) {
    for (const part of parts) {
      const { backgroundImage, borderImageSource, maskImage, content } = getComputedStyle(element, part);
      const values = `${backgroundImage}${borderImageSource}${maskImage}${content}`;
      for (const [, url] of values.matchAll(/url\("(.*?)"\)/g)) yield url;
    }
  }
}

function pictureReady() {
  const urls = new Set(dom.roots.flatMap((root) => [...urlsIn(root)]));
  const shown = dom.roots.flatMap((root) => [...root.querySelectorAll("img")]);
  const images = [...shown, ...Array.from(urls, (url) => copyOf(url))];
  // The server stops those that it serves.
  if (images.some(({ src }) => !src.startsWith(self.origin) && /\.(gif|apng)($|[?#])|^data:image\/gif/i.test(src)))
    reportOnce("untamed", "a GIF or APNG in a data URL or from another host, if it is animated");
  if (images.some(({ src }) => /\.svg($|[?#])|^data:image\/svg/i.test(src)))
    reportOnce("untamed", "an SVG image, if it is animated");
  return real.Promise.allSettled(images.map((image) => decode.call(image)));
}

/** @param {import("../../kernel/boot.js").Realm} realm */
export function installBackgrounds(realm) {
  if (realm === self) addStep("screenshot", "images", pictureReady);
}
