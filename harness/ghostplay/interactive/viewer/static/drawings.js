// What the viewer draws: the player's hands over the game, and the timeline. `viewer/inputs.py` gives the data.
import { byId, element } from "../../static/connection.js";

const CURSOR = "M0 0v19l5-4.5 3.5 7.5 3-1.4-3.4-7.4h6.5z";
/** @type {Record<string, string>} */
const KEY_SIGNS = { ArrowLeft: "←", ArrowUp: "↑", ArrowRight: "→", ArrowDown: "↓" };

/** @param {string} tag @param {Record<string, unknown>} attributes */
function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

/** @param {{points: any[], trail: any[], keys: string[]}} inputs */
export function drawHands({ points, trail, keys }) {
  const shapes = [];
  const last = new Map();
  for (const point of trail) {
    const { x, y, age, finger, began } = point;
    const from = last.get(point.id);
    last.set(point.id, point);
    if (from && !(finger && began)) {
      const ends = { x1: from.x, y1: from.y, x2: x, y2: y };
      shapes.push(shape("line", { ...ends, opacity: 0.9 * (1 - age), class: from.down ? "down" : "" }));
    }
    // A press of one frame would be too short to see.
    if (began) shapes.push(shape("circle", { cx: x, cy: y, r: 12 + 22 * age, opacity: 1 - age }));
  }
  for (const { x, y, down, finger } of points) {
    if (down) shapes.push(shape("circle", { cx: x, cy: y, r: finger ? 22 : 12, class: "press" }));
    if (!finger) shapes.push(shape("path", { d: CURSOR, transform: `translate(${x} ${y})` }));
  }
  byId("ghost").replaceChildren(...shapes);
  byId("keys").replaceChildren(
    ...keys.map((key) => element("span", "", Object.hasOwn(KEY_SIGNS, key) ? KEY_SIGNS[key] : key)),
  );
}

/** Bars for the input, and lines for screenshots and the first bad frame. @param {any} timeline @param {number} [bad] */
export function drawTimeline({ density, frames, marks }, bad) {
  const most = Math.max(1, ...density);
  const width = frames / density.length;
  const bars = density.map((/** @type {number} */ count, /** @type {number} */ at) =>
    count ? `M${at * width} 1v${-0.15 - 0.6 * Math.sqrt(count / most)}h${0.8 * width}V1z` : "",
  );
  /** @param {number} frame @param {string} kind @param {number} length */
  const line = (frame, kind, length) => shape("line", { x1: frame, x2: frame, y1: 0, y2: length, class: kind });
  byId("density").setAttribute("viewBox", `0 0 ${frames} 1`);
  byId("density").replaceChildren(
    shape("path", { d: bars.join("") }),
    ...marks.map((/** @type {number} */ frame) => line(frame, "good", 0.25)),
    ...(bad ? [line(bad, "bad", 1)] : []),
  );
}
