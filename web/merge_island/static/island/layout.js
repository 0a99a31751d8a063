// Where everything goes, in game pixels, for a window of any size.

import { COLUMNS, NONE } from "./rules.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {width: number, height: number}} Box */
/** @typedef {ReturnType<typeof layOut>} Layout */

export const CELL = 34;
export const ROWS = 3;
export const SHOP = { width: 88, height: 28 };
export const GOAL = { width: 60, height: 28 };
const LINK = { width: 54, height: 18 };
const MIN_WIDTH = 160;
const MIN_HEIGHT = 195;
/** With the panels beside the board, as on a phone on its side, where they would otherwise halve the scale. */
const WIDE = { width: 320, height: 152 };

/**
 * @param {number} windowWidth
 * @param {number} windowHeight
 */
export function layOut(windowWidth, windowHeight) {
  const tallScale = Math.max(1, Math.floor(Math.min(windowWidth / MIN_WIDTH, windowHeight / MIN_HEIGHT)));
  const isWide = tallScale === 1 && windowWidth >= 2 * WIDE.width && windowHeight >= 2 * WIDE.height;
  const scale = isWide ? 2 : tallScale;
  const width = Math.ceil(windowWidth / scale);
  const height = Math.ceil(windowHeight / scale);
  const spare = Math.max(0, height - MIN_HEIGHT);
  const middle = width >> 1;
  const top = isWide ? 29 + ((height - WIDE.height) >> 1) : 43 + (spare >> 1);
  const board = { x: middle - (COLUMNS * CELL) / 2, y: top, width: COLUMNS * CELL, height: ROWS * CELL };
  const noticeY = board.y + board.height + 7 + Math.min(22, spare >> 2);
  const panelsY = isWide ? top + 2 * CELL : noticeY + 15 + (spare >> 4);
  const link = { x: width - LINK.width - 2, y: height - LINK.height, ...LINK };
  const isLinkClear = link.y >= panelsY + SHOP.height || (!isWide && link.x >= middle + 76);
  return {
    stage: { left: 0, top: 0, width, height, scale },
    horizon: board.y - 17 - (spare >> 3),
    board,
    noticeY,
    shop: { x: isWide ? width - SHOP.width - 2 : middle - 76, y: panelsY, ...SHOP },
    goal: { x: isWide ? 4 : middle + 16, y: panelsY, ...GOAL },
    /** To the other game, where a corner is free for it. */
    link: isLinkClear ? link : null,
    purse: { x: 4, y: 3 },
    mute: { x: width - 27, y: 3, width: 22, height: 22 },
    /** The name goes in the sky if that is tall, between the purse and the switch if there is room, or nowhere. */
    title:
      spare >= 60 ? { x: middle, y: 26 + (spare >> 3) } : width >= 250 && top >= 43 ? { x: middle + 8, y: 6 } : null,
  };
}

/** @type {(box: Box, point: Point) => boolean} */
export const contains = (box, { x, y }) => x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;

/** @type {(box: Box) => Point} */
export const centre = (box) => ({ x: box.x + (box.width >> 1), y: box.y + (box.height >> 1) });

/** @type {(layout: Layout, slot: number) => Point} */
export const slotCentre = ({ board }, slot) => ({
  x: board.x + (slot % COLUMNS) * CELL + CELL / 2,
  y: board.y + Math.floor(slot / COLUMNS) * CELL + CELL / 2,
});

/** @type {(layout: Layout, point: Point) => number} */
export function slotAt({ board }, point) {
  if (!contains(board, point)) return NONE;
  return Math.floor((point.y - board.y) / CELL) * COLUMNS + Math.floor((point.x - board.x) / CELL);
}
