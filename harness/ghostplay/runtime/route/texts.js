// Reads the text that a player is shown, in elements and on canvases.
import { boot } from "../kernel/boot.js";
import { clock } from "../kernel/clock.js";
import { dom } from "../kernel/dom.js";
import { report } from "../kernel/link.js";
import { wrap } from "../kernel/patch.js";
import { addStep } from "../kernel/phases.js";

const MOST_TEXTS = 300;
const LONGEST = 120;

/** What was written on canvases in the last frame that wrote anything. */
export const written = { frame: 0, texts: /** @type {string[]} */ ([]) };
/** The latest texts of each form, such as "Score #". @type {Map<string, {frame: number, texts: string[]}>} */
const forms = new Map();

/** @param {{frame: number, texts: string[]}} latest @param {string} text */
function keep(latest, text) {
  if (latest.frame !== clock.frame + 1) latest.texts.length = 0;
  latest.frame = clock.frame + 1;
  latest.texts.push(text);
}

/** @param {string} text */
function noteText(text) {
  keep(written, text);
  const form = text.replace(/\d+/g, "#");
  if (!forms.has(form) && forms.size < MOST_TEXTS) forms.set(form, { frame: 0, texts: [] });
  const latest = forms.get(form);
  if (latest) keep(latest, text);
}

/** @param {import("../kernel/boot.js").Realm} realm */
export function watchCanvasText(realm) {
  for (const Context of [realm.CanvasRenderingContext2D, realm.OffscreenCanvasRenderingContext2D]) {
    for (const name of ["fillText", "strokeText"]) {
      wrap(
        Context?.prototype,
        name,
        (native) =>
          function (...args) {
            native.apply(this, args);
            if (typeof args[0] !== "object" && this.globalAlpha) noteText(String(args[0]));
          },
      );
    }
  }
}

/** The texts of the page's visible elements, in order. */
export function shownTexts() {
  /** @type {string[]} */
  const texts = [];
  for (const root of dom.roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const text = node.nodeValue?.trim();
      const holder = node.parentElement ?? /** @type {ShadowRoot} */ (root).host;
      if (!text || !holder?.checkVisibility({ opacityProperty: true, visibilityProperty: true })) continue;
      // What stands in for these is not shown, although it may count as visible.
      if (!holder.closest("canvas, audio, video, iframe")) texts.push(text);
    }
  }
  return texts;
}

/** @param {string} text */
export const tidied = (text) => text.replaceAll(location.host, "").slice(0, LONGEST).toWellFormed();

export function installLastTexts() {
  addStep("observe", "route", () => {
    if (clock.frame !== boot.frames) return;
    const onCanvases = [...forms.values()].flatMap(({ texts }) => [...new Set(texts)]);
    for (const text of [...shownTexts().slice(0, MOST_TEXTS), ...onCanvases.slice(0, MOST_TEXTS)]) {
      report("last_texts", tidied(text));
    }
  });
}
