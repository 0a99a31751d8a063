// ResizeObserver, IntersectionObserver and media queries, which browsers answer at real frames.
import { dom } from "../../kernel/dom.js";
import { fire, invoke, pin, withhold, wrap } from "../../kernel/patch.js";
import { addStep } from "../../kernel/phases.js";
import { performanceNow } from "./time.js";

/** Each looks for changes, and tells the game of them. @type {Set<() => void>} */
const checks = new Set();
let version = 0;

addStep("paint", "observers", () => {
  if (!checks.size || version === dom.version) return undefined;
  version = dom.version;
  return (function* () {
    for (const check of [...checks]) {
      check();
      yield;
    }
  })();
});

/** @param {(target: Element, observer: any) => [key: string, entry: object]} measure @param {string} unseen  The key that counts as no news. */
function observerClass(measure, unseen) {
  return class Observer {
    /** @type {Map<Element, string>} */
    #targets = new Map();
    #check;

    /** @param {Function} callback @param {IntersectionObserverInit} [settings] */
    constructor(callback, { root = null, rootMargin = "0px", threshold = 0 } = {}) {
      Object.assign(this, { root, rootMargin, thresholds: [threshold].flat() });
      this.#check = () => {
        const entries = [];
        for (const [target, before] of this.#targets) {
          const [key, entry] = measure(target, this);
          this.#targets.set(target, key);
          if (key !== before) entries.push({ target, ...entry });
        }
        if (entries.length) invoke(callback, this, entries, this);
      };
    }

    /** @param {Element} target */
    observe(target) {
      if (!this.#targets.has(target)) this.#targets.set(target, unseen);
      checks.add(this.#check);
      dom.version++;
    }

    /** @param {Element} target */
    unobserve(target) {
      this.#targets.delete(target);
    }

    disconnect() {
      this.#targets.clear();
      checks.delete(this.#check);
    }

    takeRecords() {
      return [];
    }
  };
}

/** @param {any} target @returns {[string, object]} */
function measureSize(target) {
  const style = getComputedStyle(target);
  const [left, right, top, bottom] = [style.paddingLeft, style.paddingRight, style.paddingTop, style.paddingBottom].map(
    (text) => Number.parseFloat(text) || 0,
  );
  const [width, height] = [
    Math.max(0, target.clientWidth - left - right),
    Math.max(0, target.clientHeight - top - bottom),
  ];
  /** @param {number} inlineSize @param {number} blockSize */
  const size = (inlineSize, blockSize) => [{ inlineSize, blockSize }];
  return [
    `${width} ${height}`,
    {
      contentRect: new DOMRectReadOnly(left, top, width, height),
      contentBoxSize: size(width, height),
      borderBoxSize: size(target.offsetWidth ?? width, target.offsetHeight ?? height),
      devicePixelContentBoxSize: size(Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)),
    },
  ];
}

/** @param {Element} target @param {any} observer @returns {[string, object]} */
function measureOverlap(target, { root, rootMargin, thresholds }) {
  const box = target.getBoundingClientRect();
  const bounds = root?.getBoundingClientRect?.() ?? new DOMRect(0, 0, innerWidth, innerHeight);
  const [above, right = above, below = above, left = right] = rootMargin.trim().split(/\s+/);
  /** @param {string} text @param {number} whole */
  const margin = (text, whole) => Number.parseFloat(text) * (text.endsWith("%") ? whole / 100 : 1);
  const x = Math.max(box.left, bounds.left - margin(left, bounds.width));
  const y = Math.max(box.top, bounds.top - margin(above, bounds.height));
  const width = Math.min(box.right, bounds.right + margin(right, bounds.width)) - x;
  const height = Math.min(box.bottom, bounds.bottom + margin(below, bounds.height)) - y;
  const isIntersecting = width >= 0 && height >= 0 && target.getClientRects().length > 0;
  const intersectionRatio = isIntersecting
    ? box.width && box.height
      ? (width * height) / (box.width * box.height)
      : 1
    : 0;
  const passed = thresholds.filter((/** @type {number} */ threshold) => intersectionRatio >= threshold).length;
  const intersectionRect = isIntersecting ? new DOMRectReadOnly(x, y, width, height) : new DOMRectReadOnly();
  const entry = {
    isIntersecting,
    intersectionRatio,
    intersectionRect,
    boundingClientRect: box,
    rootBounds: bounds,
    time: performanceNow(),
  };
  return [`${isIntersecting} ${passed}`, entry];
}

/** @param {import("../../kernel/boot.js").Realm} realm */
export function installObservers(realm) {
  pin(realm, "ResizeObserver", observerClass(measureSize, "0 0"));
  pin(realm, "IntersectionObserver", observerClass(measureOverlap, ""));
  /** @type {Map<string, MediaQueryList>} */
  const lists = new Map();
  wrap(realm, "matchMedia", (native) => (query) => {
    const known = lists.get(query);
    if (known) return known;
    const list = native(query);
    let { matches } = list;
    lists.set(query, list);
    withhold(list, ["change"]);
    checks.add(() => {
      if (matches === list.matches) return;
      matches = list.matches;
      fire(list, "change", { matches, media: list.media });
    });
    return list;
  });
}
