// Keeps what was read of each element's style, until something happens that may change it.
import { dom } from "../../kernel/dom.js";
import { running } from "../../sources/time/animations.js";
import { animatedSvgs } from "../../sources/time/svg-animations.js";
import { changes, holderOf, isInPage } from "./changes.js";
import { forgetGlyphs } from "./contents.js";
import { partsPaint, readRules, rules } from "./rules.js";
import { boxPaint, decorationOf, groupPaint, isSet, MOTION, motionOf, textPaint } from "./styles.js";

const { getComputedStyle: computed } = self;
const MOVES = new RegExp(`(^|; ?)(${MOTION.join("|")}):[^;]*`, "g");
const KEYFRAME_FIELDS = ["offset", "computedOffset", "easing", "composite", "zIndex", ...MOTION];

/** @param {Element} element */
const stillPartOf = (element) => (element.getAttribute("style") ?? "").replace(MOVES, "").replace(/^[; ]+|;$/g, "");

export class Look {
  /** @param {Element} element @param {string} [pseudo] */
  constructor(element, pseudo) {
    const style = computed.call(element.ownerDocument.defaultView, element, pseudo);
    this.style = style;
    this.inline = stillPartOf(element);
    this.display = style.display;
    this.motion = motionOf(style);
    this.position = style.position;
    this.isVisible = style.visibility === "visible";
    this.floats = style.cssFloat !== "none";
    this.order = Number(style.order);
    this.box = boxPaint(style);
    this.group = groupPaint(style);
    this.decoration = decorationOf(style);
    const { contain, willChange, perspective, transformStyle, contentVisibility } = style;
    const isContained = /paint|strict|content/.test(contain) || contentVisibility === "auto";
    this.hidesContent = contentVisibility === "hidden";
    this.clipsX = isContained || style.overflowX !== "visible";
    this.clipsY = isContained || style.overflowY !== "visible";
    this.depth =
      (isSet(perspective) ? perspective + style.perspectiveOrigin : "") +
      (transformStyle === "flat" ? "" : transformStyle);
    this.hidesBack = style.backfaceVisibility === "hidden";
    /** It is the containing block of fixed descendants. */
    this.holdsFixed =
      isContained ||
      Boolean(this.depth) ||
      contain.includes("layout") ||
      /transform|filter/.test(willChange) ||
      isSet(style.filter) ||
      isSet(style.backdropFilter);
    this.isolates = style.isolation === "isolate" || willChange.includes("opacity");
    this.counters = [style.counterReset, style.counterSet, style.counterIncrement]
      .map((value) => (isSet(value) ? value : ""))
      .join("");
    this.parts = pseudo ? "" : partsPaint(element, style);
    /** @param {string} name */
    const generated = (name) =>
      !pseudo &&
      (rules.generateContent || element.localName === "q") &&
      !/^(none|normal)$/.test(computed.call(element.ownerDocument.defaultView, element, name).content)
        ? new Look(element, name)
        : undefined;
    /** @type {Look | undefined} */
    this.before = generated("::before");
    /** @type {Look | undefined} */
    this.after = generated("::after");
    /** @type {ReturnType<typeof textPaint> | undefined} */
    this.knownText = undefined;
    /** Counts up, so that a look can tell that it is older than its parent's, from which it inherits. */
    this.serial = ++serial;
  }

  get text() {
    this.knownText ??= textPaint(this.style);
    return this.knownText;
  }
}

let serial = 0;
let version = 0;
let fonts = "";
/** @type {WeakMap<Node, Look>} */
let looks = new WeakMap();
/** Elements of which only the motion may have changed. @type {WeakSet<Element>} */
const moved = new WeakSet();
/** Where each animation stood in the last frame. @type {Map<Animation, number>} */
let positions = new Map();
/** @type {WeakMap<Animation, boolean>} */
const onlyMoves = new WeakMap();

/** @param {Element} element @param {Look} [parent] */
export function lookOf(element, parent) {
  let look = looks.get(element);
  const hasMoved = moved.delete(element);
  if (!look || (parent && look.serial < parent.serial)) {
    look = new Look(element);
    looks.set(element, look);
  } else if (hasMoved) look.motion = motionOf(look.style);
  return look;
}

/** @param {Node | null | undefined} node */
function forget(node) {
  const { documentElement } = /** @type {Partial<Document>} */ (node ?? {});
  if (node) looks.delete(node.nodeType === 1 ? node : (documentElement ?? holderOf(node) ?? node));
}

/** @param {Animation} animation */
function forgetTarget(animation) {
  const effect = /** @type {KeyframeEffect | null} */ (animation.effect);
  if (!effect?.target) return;
  if (!onlyMoves.has(animation))
    onlyMoves.set(
      animation,
      effect.getKeyframes().every((frame) => Object.keys(frame).every((name) => KEYFRAME_FIELDS.includes(name))),
    );
  if (onlyMoves.get(animation) && !effect.pseudoElement) moved.add(effect.target);
  else forget(effect.target);
}

/** @returns {boolean} Whether any has moved, begun or ended. */
function forgetAnimated() {
  if (!running.size && !positions.size && !changes.animations.size) return false;
  const before = positions;
  positions = new Map(Array.from(running, ([animation, { position }]) => [animation, position]));
  const stale = [...before.keys(), ...positions.keys()].filter(
    (animation) => before.get(animation) !== positions.get(animation),
  );
  for (const animation of changes.animations) {
    onlyMoves.delete(animation);
    forget(/** @type {KeyframeEffect | null} */ (animation.effect)?.target);
  }
  stale.forEach(forgetTarget);
  return stale.length + changes.animations.size > 0;
}

function haveFontsChanged() {
  const before = fonts;
  const faces = dom.roots.flatMap((root) => ("fonts" in root && isInPage(root) ? [...root.fonts] : []));
  fonts = faces.map(({ family, status }) => family + status).join();
  if (fonts !== before) forgetGlyphs();
  return fonts !== before;
}

/** Drop what this frame's changes have outdated. @returns {boolean} Whether the picture may have changed. */
export function forgetStale() {
  const { styled, altered, edited, entered } = changes;
  for (const svg of animatedSvgs) forget(svg);
  const isAnimated = forgetAnimated() || animatedSvgs.size > 0;
  const isRearranged = altered.size + edited.size > 0;
  const everything = (fonts || version !== dom.version ? haveFontsChanged() : false) || changes.everything;
  if (!everything && !isAnimated && !isRearranged && !changes.scrolled && version === dom.version) return false;
  version = dom.version;
  if (everything) readRules();
  if (everything || rules.reachAll || (rules.reachAncestors && isRearranged)) looks = new WeakMap();
  for (const element of styled) {
    if (looks.get(element)?.inline === stillPartOf(element)) moved.add(element);
    else forget(element);
  }
  for (const element of altered) forget(rules.reachSiblings ? (element.parentNode ?? element) : element);
  if (rules.reachSiblings) for (const node of edited) forget(node.nodeType === 3 ? node.parentNode : node);
  entered.forEach(forget);
  return true;
}
