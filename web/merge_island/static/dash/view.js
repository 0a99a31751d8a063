// Draws Block Dash.

import { fromNumber, mul, ONE, sin, toInt } from "../engine/fixed.js";
import { typeset } from "../engine/font.js";
import { COIN_SIZE, COINS, HEIGHT, PLAYER_SIZE, WIDTH } from "./rules.js";

/** @typedef {import("./rules.js").State} State */

const NIGHT = 0x181c26;
const DUSK = 0x222838;
const PLAYER = 0x5fd0e8;
const GOLD = 0xffd04a;
export const TEXT = 0xf2f4f8;
export const TEXT_SIZE = 2;
const HINT_AFTER_STEPS = 30;

/**
 * A window narrower than the field shows part of it, because pixels are never shrunk.
 * @type {(width: number, height: number) => import("../engine/renderer.js").Stage}
 */
export function stageFor(width, height) {
  const scale = Math.max(1, Math.floor(Math.min(width / WIDTH, height / HEIGHT)));
  const shown = Math.min(WIDTH, width);
  return {
    left: (width - shown * scale) >> 1,
    top: (height - HEIGHT * scale) >> 1,
    width: shown,
    height: HEIGHT,
    scale,
  };
}

/** @param {State} state @param {boolean} touch */
function hint(state, touch) {
  if (state.score === COINS.length) return "All three! R or a tap restarts";
  if (touch) return state.score === 0 ? "Get all three coins" : "";
  return state.score === 0 && state.step >= HINT_AFTER_STEPS ? "Arrows run, Space jumps" : "";
}

/** @param {import("../engine/renderer.js").Renderer} renderer @param {number} width */
function drawZones(renderer, width) {
  const third = Math.floor(width / 3);
  renderer.rect(third, 0, width - 2 * third, HEIGHT, DUSK);
  ["Left", "Jump", "Right"].forEach((name, zone) => {
    renderer.text(name, zone * third + ((third - typeset(name) * TEXT_SIZE) >> 1), 115, TEXT);
  });
}

/**
 * @param {import("../engine/renderer.js").Renderer} renderer
 * @param {State} state
 * @param {State} previous the state one step ago
 * @param {number} alpha how far to draw the player from `previous` to `state`
 * @param {number} width of the stage
 * @param {boolean} touch whether it is played with fingers, which need to see the zones
 */
export function draw(renderer, state, previous = state, alpha = 0, width = WIDTH, touch = false) {
  /** @param {"x" | "y"} axis */
  const between = (axis) => toInt(previous[axis] + mul(state[axis] - previous[axis], fromNumber(alpha)));
  const camera = Math.max(0, Math.min(WIDTH - width, between("x") - ((width - PLAYER_SIZE) >> 1)));
  renderer.beginFrame();
  renderer.clear(NIGHT);
  if (touch) drawZones(renderer, width);
  renderer.rect(between("x") - camera, between("y"), PLAYER_SIZE, PLAYER_SIZE, PLAYER);
  COINS.forEach((coin, index) => {
    const bob = toInt(3 * sin(state.step * (ONE >> 4) + index * ONE));
    if (!state.taken[index]) renderer.rect(coin.x - camera, coin.y + bob, COIN_SIZE, COIN_SIZE, GOLD);
  });
  renderer.text(`Score ${state.score}`, 10, 10, TEXT);
  const words = hint(state, touch);
  if (words) renderer.text(words, (width - typeset(words) * TEXT_SIZE) >> 1, 80, TEXT);
  renderer.endFrame();
}
