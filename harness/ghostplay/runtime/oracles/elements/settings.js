// What an element hands down to its content: effects, clips, and the layer to paint in.
import { hashText, mix } from "../../kernel/hash.js";
import { common, Layer, mixArea } from "./items.js";
import { reachOf } from "./styles.js";
import { SVG, withDefinitions } from "./svg.js";

/**
 * @import { Area, Clip, Setting } from "./items.js"
 * @import { Look } from "./looks.js"
 *
 * @typedef {object} Surroundings
 * @property {Look} [parent]
 * @property {Layer} layer  Takes what is in the flow.
 * @property {Layer} stack  Takes what is positioned.
 * @property {{clip: Clip, area: Area}} absolute  The containing block of what is positioned so.
 * @property {{clip: Clip, area: Area}} fixed
 * @property {string} textPaint  What ancestors add to all text.
 * @property {boolean} isFlex  Children are painted as wholes, by their `order`.
 * @property {boolean} rootClips  The root has an overflow of its own, so the body keeps its.
 * @property {boolean} isDeep  An ancestor turns in three dimensions.
 *
 * @typedef {Setting & Surroundings} Context
 */

/** @param {Element} element @param {Look} look @param {Context} outer @returns {[Layer, Layer]} Its `layer` and `stack`. */
function layersFor(element, look, outer) {
  const { position, motion, display } = look;
  if (element.namespaceURI === SVG && element.parentElement?.namespaceURI === SVG) {
    const layer = new Layer();
    outer.layer.inlines.push(layer);
    return [layer, layer];
  }
  const isPositioned = position !== "static";
  const hasZ = motion.zIndex !== "auto" && (isPositioned || outer.isFlex);
  const hasEffect = motion.isTransformed || motion.opacity < 1 || look.group || look.holdsFixed || look.isolates;
  const isStack = hasZ || hasEffect || position === "fixed" || position === "sticky";
  const isWhole = outer.isFlex || display.startsWith("inline-");
  if (!isStack && !isPositioned && !look.floats && !isWhole) return [outer.layer, outer.stack];
  const layer = new Layer(hasZ ? Number(motion.zIndex) : 0);
  (isStack || isPositioned
    ? outer.stack.stacked
    : look.floats && !outer.isFlex
      ? outer.layer.floats
      : outer.layer.inlines
  ).push(layer);
  return [layer, isStack ? layer : outer.stack];
}

/** The context of an element's own box. @param {Element} element @param {Look} look @param {Area} area @param {Context} outer @returns {Context} */
export function enter(element, look, area, outer) {
  const { motion, position, group, depth } = look;
  const [layer, stack] = layersFor(element, look, outer);
  const context = { ...outer, layer, stack, parent: look, isFlex: /flex|grid/.test(look.display) };
  if (position === "absolute" || position === "fixed") context.clip = outer[position].clip;
  if (motion.turn) {
    context.effects = mix(context.effects, hashText(motion.turn));
    context.turn = motion.turn.slice(0, 40);
    context.isDeep ||= /3d|[xyz]/.test(motion.turn);
  }
  if (context.isDeep)
    context.effects = mix(context.effects, hashText(`${look.hidesBack} ${outer.parent?.depth} ${depth}`));
  else if (look.hidesBack && motion.turn) context.effects = mix(context.effects, 1);
  if (depth.includes("px") && context.isDeep) context.effects = mixArea(context.effects, area);
  if (motion.opacity < 1) {
    context.effects = mix(context.effects, Math.round(motion.opacity * 1024));
    context.opacity *= motion.opacity;
    context.group = look;
  }
  if (group) {
    context.effects = mixArea(mix(context.effects, hashText(withDefinitions(element, group))), area);
    context.reach += /blur|shadow/.test(group) ? 2 * reachOf(group) : 0;
    context.group = look;
  }
  if (look.isolates) context.group = look;
  context.textPaint +=
    look.decoration + (look.box.clipsToText ? "clipped" : "") + (look.parts.includes("::first-l") ? look.parts : "");
  return context;
}

/** @param {Look} look @param {Area} area @param {Context} context @returns {Clip} */
function clipWithin({ style, clipsX, clipsY }, area, { clip, turn }) {
  // The box around a turned element says too little about where its borders are.
  const [top, right, bottom, left] = [
    style.borderTopWidth,
    style.borderRightWidth,
    style.borderBottomWidth,
    style.borderLeftWidth,
  ].map((width) => (turn ? 0 : Number.parseFloat(width)));
  const inside = {
    left: clipsX ? area.left + left : -Infinity,
    right: clipsX ? area.right - right : Infinity,
    top: clipsY ? area.top + top : -Infinity,
    bottom: clipsY ? area.bottom - bottom : Infinity,
  };
  const radius = style.borderRadius === "0px" ? "" : style.borderRadius;
  const ellipsis = style.textOverflow === "clip" ? "" : style.textOverflow;
  const shape = radius + ellipsis + (turn && style.borderWidth);
  return { ...common(clip, inside), shape: shape ? mixArea(mix(clip.shape, hashText(shape)), area) : clip.shape };
}

/** The context of its content. @param {Element} element @param {Look} look @param {Area} area @param {Context} own @returns {Context} */
export function within(element, look, area, own) {
  const { body, documentElement } = element.ownerDocument;
  // The overflow of these two is the window's.
  const isWindow = element === documentElement || (element === body && !own.rootClips);
  const canClip = !isWindow && (!/^(inline|contents|table-row.*)$/.test(look.display) || element.localName === "svg");
  const clip = canClip && (look.clipsX || look.clipsY) ? clipWithin(look, area, own) : own.clip;
  const holdsFixed = look.holdsFixed || look.motion.isTransformed;
  const holdsAbsolute = holdsFixed || look.position !== "static";
  if (clip === own.clip && !holdsAbsolute) return own;
  const block = { clip, area };
  return { ...own, clip, absolute: holdsAbsolute ? block : own.absolute, fixed: holdsFixed ? block : own.fixed };
}
