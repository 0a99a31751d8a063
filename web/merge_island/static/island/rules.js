// Merge Island's simulation: spawns, coins, the shop and the player's hand, on top of the core. No DOM and no clock.

import { integer, isBoolean, listOf, shape } from "../engine/snapshot.js";

/** @typedef {import("../core.js").Core} Core */
/** @typedef {import("../core.js").Reason | "full" | "poor"} Refusal */
/** @typedef {ReturnType<typeof initialState>} State */
/**
 * What happened, for the view and the sound to act out.
 * @typedef {{type: "merged", from: number, to: number, level: number, record: boolean, dragged: boolean}
 *   | {type: "refused", reason: Refusal, from: number, to: number, dragged: boolean}
 *   | {type: "spawned" | "bought" | "selected", slot: number}
 *   | {type: "renewed"}
 *   | {type: "paid", coins: number}
 *   | {type: "muted", muted: boolean}} Happening
 */

export const NONE = -1;
export const COLUMNS = 4;
export const SPAWN_STEPS = 30;
const MAX_AWAY_SECONDS = 2 * 60 * 60;
const MAX_COINS = 999_999_999_999;

/** @param {Core} core */
const initialState = (core) => ({
  step: 0,
  board: core.initialBoard(),
  random: core.config.seed,
  spawnIn: SPAWN_STEPS,
  coins: 0,
  /** Thousandths of a coin. */
  change: 0,
  best: 1,
  merges: 0,
  bought: 0,
  refused: { oob: 0, same_slot: 0, empty: 0, not_equal: 0, max_level: 0, full: 0, poor: 0 },
  muted: false,
  cursor: 0,
  selected: NONE,
  /** The slot under a pointer that is still down. */
  held: NONE,
  /** Whether that pointer has left its slot, which tells a drag from a tap. */
  dragging: false,
});

export class Island {
  #emit;

  /**
   * @param {Core} core
   * @param {(happening: Happening) => void} emit
   */
  constructor(core, emit = () => {}) {
    const { boardSize, maxLevel } = core.config;
    this.core = core;
    this.#emit = emit;
    this.state = initialState(core);
    this.isState = shape({
      step: integer(),
      board: listOf(boardSize, integer(0, maxLevel)),
      random: integer(0, 0xffffffff),
      spawnIn: integer(1, SPAWN_STEPS),
      coins: integer(0, MAX_COINS),
      change: integer(0, 999),
      best: integer(1, maxLevel),
      merges: integer(),
      bought: integer(),
      refused: shape(Object.fromEntries(Object.keys(this.state.refused).map((reason) => [reason, integer()]))),
      muted: isBoolean,
      cursor: integer(0, boardSize - 1),
      selected: integer(NONE, boardSize - 1),
      held: integer(NONE, boardSize - 1),
      dragging: isBoolean,
    });
  }

  /** Coins a second. */
  get income() {
    return this.core.totalValue(this.state.board);
  }

  /** What the shop sells. */
  get offer() {
    const level = this.#playable(this.#spawnLevel + 1);
    return { level, price: this.core.worth(level) * (20 + 4 * this.state.bought) };
  }

  step() {
    const { state } = this;
    state.step++;
    this.#earnFor(this.core.config.stepMs);
    if (!state.board.includes(0) || --state.spawnIn > 0) return;
    state.spawnIn = SPAWN_STEPS;
    // A tile that the rising spawn level has left behind gets a twin, or it would hold its slot for good.
    const stray = this.#lowest < this.#spawnLevel && state.board.filter((level) => level === this.#lowest).length === 1;
    const level = stray ? this.#lowest : this.#playable(this.#spawnLevel + Number(this.#draw(4) === 0));
    this.#emit({ type: "spawned", slot: this.#place(level) });
  }

  /** Pays a second's income. */
  earn() {
    this.#earnFor(1000);
  }

  /**
   * Pays for whole seconds away, up to a cap. A clock that was set back pays nothing.
   * @param {number} ms
   */
  payForAbsence(ms) {
    const before = this.state.coins;
    this.#earnFor(1000 * Math.max(0, Math.min(MAX_AWAY_SECONDS, Math.floor(ms / 1000))));
    if (this.state.coins > before) this.#emit({ type: "paid", coins: this.state.coins - before });
  }

  /** Crowns do not merge, so a board that is full of them is the end. */
  get isWon() {
    return this.state.board.every((level) => level === this.core.config.maxLevel);
  }

  /** On a board that is won, the shop offers a new island. */
  buy() {
    const { state, offer } = this;
    if (this.isWon) {
      const { step, random, muted } = state;
      Object.assign(state, initialState(this.core), { step, random, muted });
      return this.#emit({ type: "renewed" });
    }
    if (!state.board.includes(0)) return this.#refuse("full");
    if (state.coins < offer.price) return this.#refuse("poor");
    state.coins -= offer.price;
    state.bought++;
    this.#emit({ type: "bought", slot: this.#place(offer.level) });
  }

  /** @param {boolean} muted */
  setMuted(muted) {
    this.state.muted = Boolean(muted);
    this.#emit({ type: "muted", muted: this.state.muted });
  }

  /**
   * Anything but an occupied slot clears the selection.
   * @param {number} slot
   */
  select(slot) {
    this.state.selected = Number.isInteger(slot) && this.state.board[slot] > 0 ? slot : NONE;
    if (this.state.selected !== NONE) this.#emit({ type: "selected", slot });
  }

  /**
   * Puts one tile on another.
   * @param {number} from
   * @param {number} to
   */
  move(from, to) {
    const { state } = this;
    const dragged = state.dragging;
    const { board, reason } = this.core.merge(state.board, to, from);
    this.letGo();
    state.selected = NONE;
    if (reason) return this.#refuse(reason, from, to, dragged);
    const level = board[to];
    const record = level > state.best;
    state.board = board;
    state.best = Math.max(state.best, level);
    state.merges++;
    this.#emit({ type: "merged", from, to, level, record, dragged });
  }

  /** @param {number} slot */
  tap(slot) {
    const { selected } = this.state;
    if (slot === selected || slot === NONE) this.select(NONE);
    else if (selected === NONE) this.select(slot);
    else this.move(selected, slot);
  }

  /**
   * A pointer went down on a slot, or on NONE. `dragOver` and `release` follow it.
   * @param {number} slot
   */
  press(slot) {
    this.letGo();
    if (this.state.board[slot] > 0) this.state.held = slot;
    else this.tap(slot);
  }

  /** @param {number} slot */
  dragOver(slot) {
    if (this.state.held === NONE || slot === this.state.held) return;
    this.state.dragging = true;
    this.state.selected = NONE;
  }

  /** @param {number} slot */
  release(slot) {
    this.dragOver(slot);
    const { held, dragging } = this.state;
    if (dragging) this.move(held, slot);
    else if (held !== NONE) this.tap(held);
    this.letGo();
  }

  letGo() {
    this.state.held = NONE;
    this.state.dragging = false;
  }

  /** @type {(across: number, down: number) => void} */
  moveCursor = (across, down) => {
    const { cursor, board } = this.state;
    const column = (cursor % COLUMNS) + across;
    const slot = cursor + across + down * COLUMNS;
    if (column >= 0 && column < COLUMNS && slot >= 0 && slot < board.length) this.state.cursor = slot;
  };

  /** Spawns rise more slowly than the best tile, so each new level takes a little longer. */
  get #spawnLevel() {
    return Math.max(1, Math.floor((this.state.best * 2) / 3) - 1);
  }

  get #lowest() {
    return Math.min(...this.state.board.filter((level) => level > 0));
  }

  /**
   * The last free slot gets a twin of the lowest tile if no merge would be left otherwise.
   * @param {number} level
   */
  #playable(level) {
    const { board } = this.state;
    if (this.core.occupied(board) !== board.length - 1) return level;
    const mergeable = [...board, level].filter((other) => other > 0 && other < this.core.config.maxLevel);
    return new Set(mergeable).size < mergeable.length ? level : this.#lowest;
  }

  /**
   * A whole number under `count`, from the generator's high bits: its low bits repeat quickly.
   * @param {number} count
   */
  #draw(count) {
    this.state.random = this.core.nextRandom(this.state.random);
    return ((this.state.random >>> 16) * count) >>> 16;
  }

  /** @param {number} level */
  #place(level) {
    const free = this.state.board.flatMap((other, slot) => (other === 0 ? [slot] : []));
    const slot = free[this.#draw(free.length)];
    this.state.board = this.state.board.with(slot, level);
    this.state.best = Math.max(this.state.best, level);
    return slot;
  }

  /** @param {number} ms */
  #earnFor(ms) {
    const thousandths = this.state.change + this.income * ms;
    this.state.coins = Math.min(MAX_COINS, this.state.coins + Math.floor(thousandths / 1000));
    this.state.change = thousandths % 1000;
  }

  /** @param {Refusal} reason */
  #refuse(reason, from = NONE, to = NONE, dragged = false) {
    this.state.refused[reason]++;
    this.#emit({ type: "refused", reason, from, to, dragged });
  }
}
