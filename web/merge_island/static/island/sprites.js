// Every sprite that does not depend on the window's size.

import { cos, ONE, PI, sin, toInt } from "../engine/fixed.js";
import { lettering } from "../engine/font.js";
import { CLEAR, Pixmap } from "../engine/pixmap.js";
import { CELL, GOAL, SHOP } from "./layout.js";
import { LEVELS, picture } from "./levels.js";
import { BLUE, CREAM, GOLD, INK, LEAF, ORANGE, RED, STONE, STRAW, WHITE, WOOD } from "./palette.js";

export const BURST_FRAMES = 6;
export const BURST_SIZE = 56;
export const TITLE_WIDTH = 120;
const PAPER = [0xffffff, CREAM, 0xe6cfa8];

/** @type {(paint: number[], width: number, height: number) => Pixmap} */
const panel = (paint, width, height) =>
  new Pixmap(width - 2, height - 2).rect(paint, 0, 0, width - 2, height - 2, 2).outlined(INK);

const coin = () => new Pixmap(7, 7).oval(GOLD, 0, 0, 7, 7).line(GOLD[2], 3, 2, 3, 4).outlined(INK);

/** @type {(art: Pixmap, level: number) => Pixmap} */
function tile(art, level) {
  const number = lettering(String(level), CREAM);
  const left = CELL - number.width - 6;
  const pixmap = new Pixmap(CELL, CELL).stamp(art, 3, 2);
  return pixmap.rect(INK, left, 23, number.width + 4, 9, 1).stamp(number, left + 2, 24);
}

/** @param {number} colour */
function brackets(colour) {
  const size = CELL - 2;
  const ring = new Pixmap(size, size).rect(colour, 0, 0, size, size, 1).rect(CLEAR, 2, 2, size - 4, size - 4, 1);
  return ring
    .rect(CLEAR, 7, 0, size - 14, size)
    .rect(CLEAR, 0, 7, size, size - 14)
    .outlined(INK);
}

/** @type {(fill: number, edge: number) => Pixmap} */
const glow = (fill, edge) =>
  new Pixmap(CELL, CELL).rect(edge, 1, 1, CELL - 2, CELL - 2, 2).rect(fill, 2, 2, CELL - 4, CELL - 4, 2);

/** @type {(frame: number, colours: number[], reach: number) => Pixmap} */
function burst(frame, colours, reach) {
  const pixmap = new Pixmap(BURST_SIZE, BURST_SIZE);
  const radius = 9 + toInt(reach * sin(Math.floor((PI * (frame + 1)) / (2 * BURST_FRAMES))));
  const arm = 2 - (frame >> 1);
  for (let ray = 0; ray < 10; ray++) {
    const angle = Math.floor((ray * PI) / 5);
    const distance = radius - 3 * (ray % 2);
    const [x, y] = [cos(angle), sin(angle)].map((part) => BURST_SIZE / 2 + toInt(distance * part + ONE / 2));
    const colour = colours[ray % colours.length];
    pixmap.line(colour, x - arm, y, x + arm, y).line(colour, x, y - arm, x, y + arm);
  }
  return pixmap;
}

/** @param {boolean} muted */
function speaker(muted) {
  const pixmap = panel(PAPER, 22, 22).rect(INK, 4, 8, 3, 5).polygon(INK, 6, 8, 11, 4, 11, 17, 6, 13);
  if (muted) return pixmap.line(RED[1], 13, 8, 17, 12).line(RED[1], 17, 8, 13, 12);
  return pixmap.line(BLUE[2], 13, 9, 13, 11).line(BLUE[2], 15, 6, 16, 8, 16, 12, 15, 14);
}

function title() {
  const words = lettering("Merge Island", 0);
  const pixmap = new Pixmap(TITLE_WIDTH - 2, 15);
  const left = (pixmap.width >> 1) - words.width;
  /** @type {(x: number, y: number) => boolean} */
  const covers = (x, y) => words.get((x - left) >> 1, y >> 1) !== CLEAR;
  pixmap.fill(ORANGE[2], [0, 1, pixmap.width, 14], (x, y) => covers(x, y - 1));
  return pixmap
    .fill(GOLD[1], [0, 0, pixmap.width, 14], covers)
    .fill(GOLD[0], [0, 0, pixmap.width, 6], covers)
    .outlined(INK);
}

/** @param {number[]} paint */
const shopButton = (paint) =>
  panel(paint, SHOP.width, SHOP.height).stamp(lettering("Buy", INK), 35, 5).stamp(coin(), 34, 14);

export function paintSprites() {
  const cloud = [0xffffff, 0xffffff, 0xd9f0fb];
  /** @type {Record<string, Pixmap>} */
  const sprites = {
    title: title(),
    link: lettering("Block Dash", CREAM),
    purse: panel(PAPER, 62, 23).stamp(coin(), 4, 3),
    "shop-open": shopButton(GOLD),
    "shop-shut": shopButton(STONE),
    goal: panel(PAPER, GOAL.width, GOAL.height),
    "sound-on": speaker(false),
    "sound-off": speaker(true),
    cursor: brackets(WHITE[0]),
    chosen: glow(GOLD[0], GOLD[2]),
    twin: glow(0xd9f7a8, WHITE[0]),
    shadow: new Pixmap(18, 5).oval(0x6fb552, 0, 0, 18, 5),
    "cloud-0": new Pixmap(34, 12).oval(cloud, 0, 5, 34, 7).oval(WHITE[0], 6, 2, 11, 8).oval(WHITE[0], 14, 0, 13, 10),
    "cloud-1": new Pixmap(22, 8).oval(cloud, 0, 3, 22, 5).oval(WHITE[0], 5, 0, 10, 6),
    "gull-0": new Pixmap(9, 4).line(WHITE[0], 0, 1, 2, 0, 4, 2, 6, 0, 8, 1),
    "gull-1": new Pixmap(9, 4).line(WHITE[0], 0, 3, 2, 1, 4, 2, 6, 1, 8, 3),
    boat: new Pixmap(11, 11)
      .polygon(WHITE[0], 5, 0, 10, 8, 5, 8)
      .polygon(RED[0], 4, 2, 4, 8, 0, 8)
      .polygon(WOOD[2], 0, 9, 11, 9, 9, 11, 2, 11),
  };
  LEVELS.forEach((_, index) => {
    const level = index + 1;
    const art = picture(level);
    sprites[`art-${level}`] = art;
    sprites[`tile-${level}`] = tile(art, level);
    sprites[`unknown-${level}`] = new Pixmap(art.width, art.height).stamp(art, 0, 0, STRAW[2]);
  });
  for (let frame = 0; frame < BURST_FRAMES; frame++) {
    sprites[`puff-${frame}`] = burst(frame, [WHITE[0]], 7);
    sprites[`sparks-${frame}`] = burst(frame, [GOLD[0], WHITE[0]], 13);
    sprites[`confetti-${frame}`] = burst(frame, [GOLD[1], RED[1], WHITE[0], BLUE[1], LEAF[0]], 18);
  }
  return sprites;
}
