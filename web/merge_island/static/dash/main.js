// Joins Block Dash to its page.

import { FixedClock, realTime } from "../engine/clock.js";
import { announce, canvas, isShortcut, onSize, run } from "../engine/page.js";
import { CanvasRenderer } from "../engine/renderer.js";
import { digest, integer, pack, shape, unpack } from "../engine/snapshot.js";
import { COINS, initialState, isState, STEP_MS, step } from "./rules.js";
import { draw, stageFor, TEXT, TEXT_SIZE } from "./view.js";

/** @typedef {"left" | "right" | "jump"} Control */

/** @type {Record<string, Control | undefined>} */
const KEYS = {
  ArrowLeft: "left",
  KeyA: "left",
  ArrowRight: "right",
  KeyD: "right",
  ArrowUp: "jump",
  KeyW: "jump",
  Space: "jump",
};
/** @type {Control[]} What each third of the window does under a pointer. */
const ZONES = ["left", "jump", "right"];

const clock = new FixedClock(realTime, STEP_MS);
const renderer = new CanvasRenderer(canvas, [TEXT], TEXT_SIZE);
const isSave = shape({ state: isState, remainder: integer(0, clock.stepMicros - 1) });
/** @type {Map<string | number, Control>} By key code or pointer id. */
const held = new Map();
const touch = matchMedia("(pointer: coarse)").matches;
let state = initialState();
let previous = state;
let stageWidth = 0;

/** @type {(source: string | number, control: Control) => void} */
function press(source, control) {
  held.set(source, control);
  state.intent[control] = true;
}

/** @type {(source: string | number, control: Control | undefined) => void} */
function release(source, control) {
  held.delete(source);
  // A jump waits for its step, so that the briefest tap still counts.
  if (control && control !== "jump") state.intent[control] = [...held.values()].includes(control);
}

function restart() {
  state = previous = { ...initialState(), intent: state.intent };
}

addEventListener("keydown", (event) => {
  if (isShortcut(event)) return;
  if (event.code === "KeyR") restart();
  const control = KEYS[event.code];
  if (!control) return;
  event.preventDefault();
  if (!event.repeat) press(event.code, control);
});
addEventListener("keyup", (event) => release(event.code, KEYS[event.code]));
addEventListener("blur", () => {
  held.clear();
  state.intent = initialState().intent;
});
canvas.addEventListener("pointerdown", (event) => {
  if (event.button !== 0) return;
  canvas.setPointerCapture(event.pointerId);
  if (state.score === COINS.length) restart();
  else press(event.pointerId, ZONES[Math.floor((3 * event.clientX) / canvas.width)] ?? "jump");
});
for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
  canvas.addEventListener(type, ({ pointerId }) => release(pointerId, held.get(pointerId)));
}

const dash = {
  state: () => ({ ...state, taken: [...state.taken], intent: { ...state.intent } }),
  digest: () => digest(state),
  save: () => pack({ state, remainder: clock.remainder }),
  /** @param {string} text */
  load(text) {
    const save = unpack(text, isSave);
    state = previous = save.state;
    clock.remainder = save.remainder;
  },
};
Object.assign(globalThis, { dash, game: dash });

onSize((width, height) => {
  const stage = stageFor(width, height);
  stageWidth = stage.width;
  renderer.resize(width, height, stage);
});
run(
  clock,
  () => {
    previous = state;
    state = step(state);
    if (state.score > previous.score) announce(`Score ${state.score}`);
  },
  (alpha) => draw(renderer, state, previous, alpha, stageWidth, touch),
);
