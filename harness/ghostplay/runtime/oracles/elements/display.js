// Walks a document as a browser paints it, and lists all that shows.
import { shadowRoots } from "../../input/targets.js";
import { hashText, mix } from "../../kernel/hash.js";
import { nameOf } from "./contents.js";
import { itemsFor, Layer, listHash, mixArea } from "./items.js";
import { Look, lookOf } from "./looks.js";
import { labelPaint, markerPaint, replacedContent, scrollbarsPaint } from "./replaced.js";
import { enter, within } from "./settings.js";
import { ADDRESS, INNER_LAYOUT, OUTER_LAYOUT, reachOf, valuesOf, withContents } from "./styles.js";
import { DEFINITIONS, definitions, SHAPES, SVG, shapePaint } from "./svg.js";
import { rangeOver, Writer } from "./words.js";

/**
 * @import { Area, Item } from "./items.js"
 * @import { Context } from "./settings.js"
 */

const { getBoundingClientRect, getClientRects } = self.Element?.prototype ?? {};
const TOP_LAYER = 2 ** 32;
const MARKER_REACH = 40;

/** The children that are shown, through shadow roots and slots. @param {Element} element @returns {Node[]} */
function childrenOf(element) {
  const assigned = element.localName === "slot" ? /** @type {HTMLSlotElement} */ (element).assignedNodes() : [];
  if (assigned.length) return assigned;
  if (element.localName === "details" && !element.hasAttribute("open"))
    return [...element.querySelectorAll(":scope > summary")];
  const children = [];
  for (
    let child = (shadowRoots.get(element) ?? element.shadowRoot ?? element).firstChild;
    child;
    child = child.nextSibling
  )
    children.push(child);
  return children;
}

/** @param {Look} look @returns {Item["traits"]} */
function boxTraits({ box: { color, image, background } }) {
  if (!image) return { background: color };
  const names = Array.from(image.matchAll(ADDRESS), ([, url]) => nameOf(url));
  return { background: color, image: names.join() || "a gradient", content: String(hashText(background)) };
}

class Painter {
  writer = new Writer();
  /** A hash of all that has been done to CSS counters so far, as their values cannot be asked for. */
  counters = 0;
  /** The items of iframes. @type {Item[]} */
  framed = [];

  /** @param {Document} page */
  constructor(page) {
    const { innerWidth, innerHeight } = /** @type {Window} */ (page.defaultView);
    const area = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    const [clip, layer, root] = [{ ...area, shape: 0 }, new Layer(), lookOf(page.documentElement)];
    /** @type {Context} */
    this.window = {
      ...{ effects: 0, group: null, clip, reach: 0, opacity: 1, turn: "", layer, stack: layer, textPaint: "" },
      ...{
        absolute: { clip, area },
        fixed: { clip, area },
        isFlex: false,
        isDeep: false,
        rootClips: root.clipsX || root.clipsY,
      },
    };
    /** Its background fills the window. */
    this.backdrop = root.box.background || !page.body ? page.documentElement : page.body;
  }

  /** @param {Element} element @param {Context} outer */
  paintElement(element, outer) {
    if (element.namespaceURI === SVG && DEFINITIONS.test(element.localName)) return;
    const look = lookOf(element, outer.parent);
    if (look.display === "none") return;
    if (look.counters) this.counters = mix(this.counters, hashText(look.counters));
    const area = getBoundingClientRect.call(element);
    if (look.display === "contents") return this.paintChildren(element, look, area, { ...outer, parent: look });
    if (look.motion.opacity === 0) return;
    const isOnTop =
      (element.localName === "dialog" || element.hasAttribute("popover")) && element.matches(":modal,:popover-open");
    const own = enter(element, look, area, isOnTop ? this.topLayer(element) : outer);
    if (look.isVisible || element === this.backdrop) this.paintBox(element, look, area, own, own.layer === outer.layer);
    if (look.hidesContent) return;
    const content = replacedContent(element, look);
    if (!content) return this.paintChildren(element, look, area, within(element, look, area, own));
    const page = element.localName === "iframe" && /** @type {HTMLIFrameElement} */ (element).contentDocument;
    if (!look.isVisible) return;
    const inner = page ? pictureOf(page) : undefined;
    const items = itemsFor(element, own, content.paint + inner?.hash, area, 0, content.traits);
    if (items.length) this.framed = this.framed.concat(inner?.items ?? []);
    this.writer.flush();
    own.layer.inlines.push(...items);
  }

  /** @param {Element} element @returns {Context} */
  topLayer(element) {
    const layer = new Layer(TOP_LAYER);
    const look = new Look(element, "::backdrop");
    const { clip, stack } = this.window;
    stack.stacked.push(layer);
    if (look.box.paint)
      layer.own.push(...itemsFor(element, this.window, look.box.paint + look.motion.opacity, clip, 0, {}));
    return { ...this.window, layer, stack: layer };
  }

  /** @param {Element} element @param {Look} look @param {Area} area @param {Context} own @param {boolean} isInFlow */
  paintBox(element, look, area, own, isInFlow) {
    const { box, style, display } = look;
    const isInline = display === "inline";
    /** @param {string} paint @param {Area} place @param {number} reach @param {Item["traits"]} traits */
    const add = (paint, place, reach, traits) => {
      if (!paint) return;
      if (isInline) this.writer.flush();
      (!isInFlow ? own.layer.own : isInline ? own.layer.inlines : own.layer.blocks).push(
        ...itemsFor(element, own, paint, place, reach, traits),
      );
    };
    if (element.namespaceURI === SVG && SHAPES.test(element.localName)) {
      const { paint, reach } = shapePaint(element, style);
      return add(paint, area, reach, { fill: style.fill.slice(0, 40), stroke: style.stroke.slice(0, 40) });
    }
    if (element === this.backdrop && box.background) {
      const placed = box.image ? mixArea(0, getBoundingClientRect.call(element.ownerDocument.documentElement)) : "";
      this.window.layer.own.push(
        ...itemsFor(element, this.window, box.background + placed, this.window.clip, 0, boxTraits(look)),
      );
      if (box.paint.startsWith(`${box.background}0px`) && !box.reach) return;
    }
    const native =
      element.localName === "button" && style.appearance !== "none" ? `button${element.matches(":disabled")}` : "";
    if (box.paint || native)
      for (const piece of isInline ? getClientRects.call(element) : [area])
        add(box.paint + native, piece, box.reach, boxTraits(look));
    if (display.includes("list-item")) add(markerPaint(element, look) + look.parts, area, MARKER_REACH, {});
    if (look.clipsX || look.clipsY) add(scrollbarsPaint(element, look), area, 0, {});
  }

  /** @param {Element} element @param {Look} look @param {Area} area @param {Context} context */
  paintChildren(element, look, area, context) {
    if (look.before) this.paintGenerated(element, look, look.before, area, context);
    const children = childrenOf(element);
    /** @param {Node} node */
    const orderOf = (node) => (node.nodeType === 1 ? lookOf(/** @type {Element} */ (node), look).order : 0);
    if (context.isFlex && children.some(orderOf)) children.sort((a, b) => orderOf(a) - orderOf(b));
    for (const child of children) {
      if (child.nodeType === 1) this.paintElement(/** @type {Element} */ (child), context);
      else if (child.nodeType === 3 && look.isVisible) {
        const isDrawn = element.namespaceURI === SVG && /^(text|tspan|textPath|a)$/.test(element.localName);
        const extra = context.textPaint + (isDrawn ? shapePaint(element, look.style).paint : "");
        this.writer.write(/** @type {Text} */ (child), element, look, extra, context, context.layer);
      }
    }
    if (look.after) this.paintGenerated(element, look, look.after, area, context);
  }

  /**
   * A `::before` or `::after` has no box to ask for, so all that would place it counts.
   * @param {Element} element @param {Look} host @param {Look} look @param {Area} hostArea @param {Context} outer
   */
  paintGenerated(element, host, look, hostArea, outer) {
    const { style, position, box } = look;
    if (look.display === "none") return;
    if (look.counters) this.counters = mix(this.counters, hashText(look.counters));
    const content = style.content.replace(/attr\(([\w-]+)\)/g, (_, name) => `"${element.getAttribute(name) ?? ""}"`);
    const text = /^[" ]*$/.test(content) ? "" : withContents(content);
    if (!look.isVisible || look.motion.opacity === 0 || !(text || box.paint)) return;
    const isOut = position === "absolute" || position === "fixed";
    const area = isOut ? outer[position].area : hostArea;
    const own = enter(element, look, area, outer);
    const place =
      valuesOf(style, OUTER_LAYOUT) + (isOut ? "" : valuesOf(host.style, INNER_LAYOUT) + (look === host.before));
    const follows = isOut || !element.firstChild ? "" : mixArea(0, rangeOver(element).getBoundingClientRect());
    const label =
      text && labelPaint(element, look, text) + own.textPaint + (text.includes("counter") ? this.counters : "");
    const shift = /, (\S+), (\S+)\)$/
      .exec(style.transform)
      ?.slice(1)
      .map((length) => `${length}px`);
    const reach = box.reach + reachOf(place + shift + (text && style.fontSize));
    const traits = text ? { text: content.includes("url(") ? "" : content.replace(/^"|"$/g, "") } : {};
    this.writer.flush();
    own.layer.inlines.push(
      ...itemsFor(
        element,
        own,
        box.paint + place + follows + label,
        area,
        reach,
        /** @type {Item["traits"]} */ (traits),
      ),
    );
  }
}

/** @param {Document} page @returns {{hash: number, items: Item[]}} */
export function pictureOf(page) {
  const root = page.documentElement;
  if (!root || !page.defaultView) return { hash: 0, items: [] };
  definitions.clear();
  const painter = new Painter(page);
  painter.paintElement(root, painter.window);
  painter.writer.flush();
  const items = painter.window.layer.paintInto([]);
  const look = lookOf(root);
  const scheme =
    look.style.colorScheme + (page.querySelector("meta[name=color-scheme]")?.getAttribute("content") ?? "");
  const selection = page.getSelection();
  const selected = selection?.isCollapsed === false ? String(selection) : "";
  const rest = `${scheme.includes("dark") && scheme} ${selected} ${scrollbarsPaint(page.scrollingElement ?? root, look, true)}`;
  return { hash: mix(listHash(items), hashText(rest)), items: items.concat(painter.framed) };
}
