// SVG's animation elements. Each outermost <svg> has a timeline, which is stopped when found and moved by the virtual clock.

import { clock } from "../../kernel/clock.js";
import { dom } from "../../kernel/dom.js";
import { reportOnce } from "../../kernel/link.js";
import { wrap } from "../../kernel/patch.js";
import { addStep } from "../../kernel/phases.js";

/**
 * @import { Realm } from "../../kernel/boot.js"
 * @typedef {object} Timeline
 * @property {number} position  In milliseconds.
 * @property {number} time  The clock when it was last moved.
 * @property {boolean} isPaused  As far as the game knows.
 */

const { pauseAnimations, setCurrentTime } = self.SVGSVGElement?.prototype ?? {};
/** @type {WeakMap<SVGSVGElement, Timeline>} */
const timelines = new WeakMap();
/** Those in the page. @type {Set<SVGSVGElement>} */
export const animatedSvgs = new Set();

/** @param {SVGElement} element */
function timelineOf(element) {
  let svg = /** @type {SVGSVGElement} */ (element);
  while (svg.ownerSVGElement) svg = svg.ownerSVGElement;
  const timeline = timelines.get(svg) ?? { position: 0, time: clock.now, isPaused: false };
  if (svg.localName === "svg" && !animatedSvgs.has(svg)) {
    reportOnce("traits", "newly-tamed");
    timelines.set(svg, Object.assign(timeline, { time: clock.now }));
    animatedSvgs.add(svg);
    seek(svg, timeline);
  }
  return timeline;
}

/** @param {SVGSVGElement} svg @param {Timeline} timeline */
function seek(svg, { position }) {
  pauseAnimations.call(svg);
  setCurrentTime.call(svg, position / 1000);
}

function advance() {
  for (const svg of animatedSvgs) {
    const timeline = /** @type {Timeline} */ (timelines.get(svg));
    if (!timeline.isPaused) timeline.position += clock.now - timeline.time;
    timeline.time = clock.now;
    if (svg.isConnected) seek(svg, timeline);
    else animatedSvgs.delete(svg);
  }
  return undefined;
}

/** @param {Realm} realm */
export function installSvgAnimations(realm) {
  const prototype = realm.SVGSVGElement?.prototype;
  if (!prototype) return;
  for (const name of ["pauseAnimations", "unpauseAnimations"]) {
    wrap(
      prototype,
      name,
      () =>
        function () {
          timelineOf(this).isPaused = name === "pauseAnimations";
        },
    );
  }
  wrap(
    prototype,
    "animationsPaused",
    () =>
      function () {
        return timelines.get(this)?.isPaused ?? false;
      },
  );
  wrap(
    prototype,
    "setCurrentTime",
    (native) =>
      function (seconds) {
        timelineOf(this).position = Math.max(0, seconds * 1000) || 0;
        native.call(this, seconds);
      },
  );
  if (realm !== self) return;
  addStep("paint", "animations", () => (animatedSvgs.size ? advance() : undefined));
  dom.arrivals.push((element) => {
    if (!element.beginElement || !element.isConnected) return;
    timelineOf(element);
    reportOnce("untamed", "the events of an SVG animation");
  });
}
