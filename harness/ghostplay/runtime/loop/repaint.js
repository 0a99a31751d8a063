// A browser keeps parts of what it painted in earlier real frames, which come at other times in each run.
// These make a screenshot depend on the page as it is now.
import { adoptedSheets, dom } from "../kernel/dom.js";
import { isChromium } from "../kernel/engine.js";
import { reportOnce } from "../kernel/link.js";
import { addStep } from "../kernel/phases.js";
import { real } from "../kernel/real.js";
import { rulesIn } from "../sources/loading/backgrounds.js";
import { hasPainters, paintersShown } from "../sources/threads/workers.js";

const styleOf = self.getComputedStyle?.bind(self);
const { animate } = self.Element?.prototype ?? {};
const { cancel, pause } = self.Animation?.prototype ?? {};
/** Chromium takes this for a plain background, although nobody can see it. */
const FAINT = {
  backgroundColor: "color(srgb 0 0 0 / 0.00001)",
  ...{ backgroundImage: "none", borderStyle: "none", outlineStyle: "none", boxShadow: "none", filter: "none" },
  ...{ borderRadius: "0", padding: "0", objectFit: "fill" },
};
const LAYERED =
  /will-change:[^;]*(transform|scale|translate|rotate)|preserve-3d|perspective|(3d|translateZ|rotate[XY])\(/i;

/** A browser begins a real frame only once the last one has been sent to its window. */
export function presented() {
  return new real.Promise((resolve) => real.requestAnimationFrame(() => real.requestAnimationFrame(resolve)));
}

/** Unlike a rule, an animation starts no transition. @param {Element[]} elements @param {Keyframe} style @returns What undoes it. */
function restyle(elements, style) {
  if (elements.length) reportOnce("traits", "newly-painted");
  const animations = elements.map((element) => animate.call(element, [style, style], { duration: 1, fill: "both" }));
  for (const animation of animations) pause.call(animation);
  return () => {
    for (const animation of animations) cancel.call(animation);
  };
}

/** @param {Document | ShadowRoot} root */
function blurredIn(root) {
  if (!rulesIn(root).includes("filter:") && !root.querySelector('[style*="filter"]')) return [];
  return [...root.querySelectorAll("*")].filter((element) => /blur|shadow|url/.test(styleOf(element).filter));
}

/** Antialiased edges depend on which parts were repainted before. A new background, though never shown, repaints all. */
export function repaintAll() {
  const [sheets, sheet] = [adoptedSheets(document), new CSSStyleSheet()];
  // An element with a layer of its own is not repainted with the root. A blend mode starts no transition.
  sheet.replaceSync(`:root { background-image: linear-gradient(#0000, #0000) !important }
    *, ::before, ::after { background-blend-mode: luminosity !important }`);
  // WebKit keeps the input of a blur, and may have left out the part that lies beyond the window.
  const restore = restyle(dom.roots.flatMap(blurredIn), { filter: "opacity(1)" });
  document.adoptedStyleSheets = [...sheets, sheet];
  void document.documentElement.offsetWidth;
  restore();
  document.adoptedStyleSheets = sheets;
  void document.documentElement.offsetWidth;
}

/** The backgrounds with which each canvas has been painted. @type {Map<Element, Set<string>>} */
const backgrounds = new Map();
let watchedVersion = 0;

function noteBackgrounds() {
  const version = dom.version - dom.rewordings - dom.inputs;
  if (version === watchedVersion) return;
  watchedVersion = version;
  for (const canvas of dom.roots.flatMap((root) => [...root.querySelectorAll("canvas")])) {
    const { backgroundColor, backgroundImage } = styleOf(canvas);
    const seen = backgrounds.get(canvas);
    if (seen) seen.add(backgroundColor + backgroundImage);
    else if (backgroundColor !== "rgba(0, 0, 0, 0)")
      backgrounds.set(canvas, new Set([backgroundColor + backgroundImage]));
  }
}

/** Chromium paints a canvas's plain background into its layer, and leaves it there when the background has changed. */
async function wipeBackgrounds() {
  const changed = [...backgrounds].filter(([, seen]) => seen.size > 1).map(([canvas]) => canvas);
  if (!changed.length) return;
  const restore = restyle(changed, FAINT);
  await presented();
  restore();
  backgrounds.clear();
  watchedVersion = 0;
  noteBackgrounds();
}

/** @param {Document | ShadowRoot} root */
function hasLayers(root) {
  const inline = Array.from(root.querySelectorAll("[style]"), (element) => element.getAttribute("style"));
  return root.getAnimations().length > 0 || LAYERED.test(rulesIn(root) + inline.join());
}

/** Chromium keeps the scale and the subpixel offset with which it first drew a layer, until that has been invisible. */
async function dropLayers() {
  if (!dom.roots.some(hasLayers)) return;
  reportOnce("traits", "newly-painted");
  const [sheets, sheet] = [adoptedSheets(document), new CSSStyleSheet()];
  const sudden = "transition-duration: 0s !important; transition-delay: 0s !important";
  sheet.replaceSync(`:root { opacity: 0 !important } :root { ${sudden} }`);
  document.adoptedStyleSheets = [...sheets, sheet];
  await presented();
  sheet.deleteRule(0);
  void document.documentElement.offsetWidth;
  document.adoptedStyleSheets = sheets;
}

/** What a worker paints goes to the window in that worker's real frames, which the page's do not wait for. */
export async function showWorkers() {
  if (!hasPainters()) return;
  reportOnce("traits", "newly-painted");
  await paintersShown();
  await presented();
}

export function installRepaint() {
  addStep("screenshot", "workers", showWorkers);
  if (!isChromium) return;
  addStep("freeze", "backgrounds", noteBackgrounds);
  addStep("screenshot", "layers", async () => {
    // The wait for this step begins with a freeze, which is not to find our animations.
    await undefined;
    await wipeBackgrounds();
    await dropLayers();
  });
}
