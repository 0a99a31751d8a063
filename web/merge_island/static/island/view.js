// Draws the island. Animations live here and never touch the state; they run on the simulation's own time.

import { div, ONE, PI, sin, toInt } from "../engine/fixed.js";
import { typeset } from "../engine/font.js";
import { CELL, slotAt, slotCentre } from "./layout.js";
import { CREAM, GOLD, INK, PINE, RED, STRAW } from "./palette.js";
import { NONE, SPAWN_STEPS } from "./rules.js";
import { SURF_FRAMES } from "./scenery.js";
import { BURST_FRAMES, BURST_SIZE, TITLE_WIDTH } from "./sprites.js";
import { amount, hint } from "./words.js";

/** @typedef {import("./layout.js").Point} Point */
/** @typedef {import("../engine/renderer.js").Renderer} Renderer */
/**
 * @typedef {object} Motion One slot's animation.
 * @property {"return" | "bump" | "merge" | "arrive"} kind
 * @property {number} start
 * @property {Point} point where the tile comes from, or bumps toward
 * @property {string} [burst]
 */

export const TEXT_COLOURS = [INK, CREAM, PINE[1]];
const TONES = { plain: [INK, CREAM], good: [GOLD[1], INK], bad: [RED[2], CREAM] };
const MOTION_MS = { return: 240, bump: 360, merge: 480, arrive: 360 };
const NOTICE_MS = 2200;
const PRESS_MS = 120;
/** The part of a merge in which the one tile flies to the other. */
const FLIGHT = ONE / 4;

/**
 * Rises from 0 to 1 and falls back as `progress` goes from 0 to 1, in Q16.16.
 * @param {number} progress
 */
const arc = (progress) => sin(Math.floor((progress * PI) / ONE));

/** @type {(from: Point, to: Point, progress: number) => Point} */
const between = (from, to, progress) => ({
  x: from.x + toInt((to.x - from.x) * progress + ONE / 2),
  y: from.y + toInt((to.y - from.y) * progress + ONE / 2),
});

export class View {
  pointer = { x: 0, y: 0 };
  grabbedAt = this.pointer;
  showCursor = false;
  #island;
  #renderer;
  #now = 0;
  #shopPressedAt = -Infinity;
  /** @type {Map<number, Motion>} */
  #motions = new Map();
  /** @type {(import("./words.js").Notice & {start: number}) | null} */
  #notice = null;

  /**
   * @param {import("./rules.js").Island} island
   * @param {Renderer} renderer
   * @param {import("./layout.js").Layout} layout
   */
  constructor(island, renderer, layout) {
    this.#island = island;
    this.#renderer = renderer;
    this.layout = layout;
  }

  /** Drops whatever was under way, after the state has been replaced. */
  reset() {
    this.#setTime(0);
    this.#motions.clear();
    this.#notice = null;
    this.#shopPressedAt = -Infinity;
  }

  /** @param {import("./words.js").Notice} notice */
  say(notice) {
    this.#notice = { ...notice, start: this.#now };
  }

  /** @param {import("./rules.js").Happening} happening */
  show(happening) {
    const start = this.#now;
    if (happening.type === "merged") {
      const point = happening.dragged ? this.#carried(happening.from) : slotCentre(this.layout, happening.from);
      this.#motions.delete(happening.from);
      this.#motions.set(happening.to, { kind: "merge", start, point, burst: happening.record ? "confetti" : "sparks" });
    } else if (happening.type === "refused") {
      const { from, to, dragged } = happening;
      if (from === NONE) this.#shopPressedAt = start;
      else if (dragged) this.#motions.set(from, { kind: "return", start, point: this.#carried(from) });
      else this.#motions.set(from, { kind: "bump", start, point: slotCentre(this.layout, to) });
    } else if (happening.type === "spawned" || happening.type === "bought") {
      const { x, y } = slotCentre(this.layout, happening.slot);
      const point =
        happening.type === "bought" ? { x: this.layout.shop.x + 18, y: this.layout.shop.y } : { x, y: y - 14 };
      if (happening.type === "bought") this.#shopPressedAt = start;
      this.#motions.set(happening.slot, { kind: "arrive", start, point, burst: "puff" });
    }
  }

  /** @param {number} alpha how far time has gone into the next step */
  draw(alpha) {
    this.#setTime(alpha);
    this.#renderer.beginFrame();
    this.#drawScenery();
    this.#drawPanels();
    this.#drawNotice();
    this.#drawBoard();
    this.#renderer.endFrame();
  }

  /** @param {number} alpha */
  #setTime(alpha) {
    this.#now = Math.floor((this.#island.state.step + alpha) * this.#island.core.config.stepMs);
  }

  /**
   * Where the tile from this slot is while the pointer has it.
   * @param {number} slot
   */
  #carried(slot) {
    const { x, y } = slotCentre(this.layout, slot);
    return { x: x + this.pointer.x - this.grabbedAt.x, y: y + this.pointer.y - this.grabbedAt.y - 3 };
  }

  /** @type {(name: string, centre: Point, lift?: number, size?: number) => void} */
  #put = (name, { x, y }, lift = 0, size = CELL) => this.#renderer.sprite(name, x - size / 2, y - size / 2 - lift);

  #drawScenery() {
    const renderer = this.#renderer;
    const { stage, horizon, title } = this.layout;
    /** @type {(msPerPixel: number, head: number) => number} */
    const drift = (msPerPixel, head) => ((Math.floor(this.#now / msPerPixel) + head) % (stage.width + 40)) - 36;
    const tide = Math.floor(this.#now / 400) % (2 * SURF_FRAMES - 2);
    renderer.sprite(`scenery-${Math.min(tide, 2 * SURF_FRAMES - 2 - tide)}`, 0, 0);
    renderer.sprite("cloud-0", drift(420, 104), (horizon >> 3) - 1);
    renderer.sprite("cloud-1", drift(650, stage.width - 30), horizon >> 1);
    renderer.sprite("cloud-1", drift(800, 50), horizon - 18 - (horizon >> 3));
    renderer.sprite("boat", drift(300, 70), horizon - 8);
    renderer.sprite(
      `gull-${Math.floor(this.#now / 260) % 2}`,
      drift(70, 0),
      (horizon >> 1) + toInt(3 * sin(this.#now * 90)),
    );
    if (title) renderer.sprite("title", title.x - TITLE_WIDTH / 2, title.y);
  }

  #drawPanels() {
    const renderer = this.#renderer;
    const { purse, mute, shop, goal, link } = this.layout;
    const { state, income, offer, core, isWon } = this.#island;
    renderer.sprite("purse", purse.x, purse.y);
    renderer.text(amount(state.coins), purse.x + 16, purse.y + 4, INK);
    renderer.text(`+${amount(income)}/s`, purse.x + 16, purse.y + 12, PINE[1]);
    renderer.sprite(state.muted ? "sound-off" : "sound-on", mute.x, mute.y);

    const top = shop.y + Number(this.#now - this.#shopPressedAt < PRESS_MS);
    const { level, price } = isWon ? { level: 1, price: 0 } : offer;
    const isOpen = isWon || (state.coins >= price && state.board.includes(0));
    renderer.sprite(isOpen ? "shop-open" : "shop-shut", shop.x, top);
    renderer.sprite(`art-${level}`, shop.x + 5, top);
    renderer.text(amount(price), shop.x + 45, top + 15, INK);
    if (link) renderer.sprite("link", link.x + 2, link.y + 6);

    const { maxLevel } = core.config;
    renderer.sprite("goal", goal.x, goal.y);
    renderer.sprite(state.best < maxLevel ? `unknown-${state.best + 1}` : `art-${maxLevel}`, goal.x + 2, goal.y + 1);
    renderer.text(`${state.best}/${maxLevel}`, goal.x + 30, goal.y + 6, INK);
    renderer.rect(goal.x + 30, goal.y + 17, 24, 4, STRAW[1]);
    renderer.rect(goal.x + 30, goal.y + 17, Math.ceil((24 * state.best) / maxLevel), 4, PINE[1]);
  }

  #drawNotice() {
    const age = this.#now - (this.#notice?.start ?? -Infinity);
    const fresh = age < NOTICE_MS ? this.#notice : null;
    const text = fresh?.text ?? hint(this.#island.state);
    if (!text) return;
    const [fill, ink] = TONES[fresh?.tone ?? "plain"];
    const width = typeset(text);
    const x = (this.layout.stage.width - width) >> 1;
    const y = this.layout.noticeY - Number(age < PRESS_MS);
    this.#renderer.rect(x - 4, y, width + 8, 13, fill);
    this.#renderer.rect(x - 5, y + 1, width + 10, 11, fill);
    this.#renderer.text(text, x, y + 3, ink);
  }

  #drawBoard() {
    const { board, held, selected, cursor, spawnIn } = this.#island.state;
    const chosen = held === NONE ? selected : held;
    const target = held === NONE ? NONE : slotAt(this.layout, this.pointer);
    for (const [slot, motion] of this.#motions) {
      if (slot === held || this.#now - motion.start >= MOTION_MS[motion.kind]) this.#motions.delete(slot);
    }
    if (board.includes(0)) {
      const { x, y, width, height } = this.layout.board;
      this.#renderer.rect(
        x + 4,
        y + height,
        Math.ceil(((width - 8) * (SPAWN_STEPS - spawnIn + 1)) / SPAWN_STEPS),
        1,
        GOLD[0],
      );
    }
    board.forEach((level, slot) => {
      if (level === 0) return;
      const home = slotCentre(this.layout, slot);
      const twin = level === board[chosen];
      if (twin) this.#put(slot === selected || slot === target ? "chosen" : "twin", home);
      else this.#renderer.sprite("shadow", home.x - 10, home.y + 7);
      if (slot === held || this.#motions.has(slot)) return;
      // A ripple of little hops runs across the board; the chosen tile and its twins keep bouncing.
      const hop = twin ? Math.floor(this.#now / 200) % 2 : Number((Math.floor(this.#now / 160) - slot) % 24 === 0);
      this.#put(`tile-${level}`, home, hop + (slot === selected ? 2 : 0));
    });
    if (this.showCursor) this.#put("cursor", slotCentre(this.layout, cursor));
    for (const [slot, motion] of this.#motions) if (board[slot] > 0) this.#drawMotion(slot, board[slot], motion);
    if (board[held] > 0) this.#put(`tile-${board[held]}`, this.#carried(held));
  }

  /**
   * @param {number} slot
   * @param {number} level
   * @param {Motion} motion
   */
  #drawMotion(slot, level, { kind, start, point, burst }) {
    const home = slotCentre(this.layout, slot);
    const progress = div(this.#now - start, MOTION_MS[kind]);
    const tile = `tile-${level}`;
    if (kind === "return") this.#put(tile, between(point, home, arc(progress / 2)));
    else if (kind === "bump") this.#put(tile, between(home, point, (arc(progress) * 3) >> 2));
    else if (progress < FLIGHT) {
      const flying = kind === "merge" ? `tile-${level - 1}` : tile;
      if (kind === "merge") this.#put(flying, home);
      this.#put(flying, between(point, home, div(progress, FLIGHT)));
    } else {
      const landing = div(progress - FLIGHT, ONE - FLIGHT);
      this.#put(tile, home, toInt((kind === "merge" ? 7 : 3) * arc(Math.min(ONE, (landing * 3) >> 1))));
      this.#put(`${burst}-${toInt(landing * BURST_FRAMES)}`, home, 0, BURST_SIZE);
    }
  }
}
