// Keeps a small picture of the canvases around a press, and finds where that is drawn in another build.

/** A patch has this many cells, each the mean of a square of CSS pixels. */
const [COLUMNS, ROWS, CELL] = [28, 20, 4];
const [WIDTH, HEIGHT] = [COLUMNS * CELL, ROWS * CELL];
/** A cell that is further off shows something else, such as another background, and counts no more for that. */
const FAR_OFF = 120;
const PROMINENT = 5;
/** In pixels. Two finds nearer than this are one. */
const APART = 24;

// The game's own contexts are watched, and must not be read.
const createElement = self.document?.createElement.bind(document);
const { getContext } = self.HTMLCanvasElement?.prototype ?? {};
const { setAttribute } = self.Element?.prototype ?? {};
const { drawImage, getImageData } = self.CanvasRenderingContext2D?.prototype ?? {};

/** @typedef {{data: Uint8ClampedArray, width: number, height: number}} Pixels */

/** All the visible canvases, one over the other. @param {Document} page @param {number[]} area @returns {Pixels | null} */
function readCanvases(page, [left, top, width, height]) {
  const canvases = [...page.querySelectorAll("canvas")].filter(
    (one) => one.width && one.height && one.checkVisibility(),
  );
  if (!canvases.length) return null;
  const scratch = createElement("canvas");
  setAttribute.call(scratch, "width", String(width));
  setAttribute.call(scratch, "height", String(height));
  const context = getContext.call(scratch, "2d", { willReadFrequently: true });
  try {
    for (const canvas of canvases) {
      const box = canvas.getBoundingClientRect();
      Reflect.apply(drawImage, context, [canvas, box.left - left, box.top - top, box.width, box.height]);
    }
    return getImageData.call(context, 0, 0, width, height);
  } catch {
    // A picture from another origin cannot be read.
    return null;
  }
}

/** Red, green and blue for each cell. @param {Pixels} pixels @param {number[]} area  Its corner in pixels, and its size in cells. */
function cellsOf({ data, width }, [left, top, columns, rows]) {
  const sums = new Uint16Array(columns * rows * 3);
  for (let y = 0; y < rows * CELL; y++) {
    for (let x = 0; x < columns * CELL; x++) {
      const [from, to] = [
        ((top + y) * width + left + x) * 4,
        (Math.floor(y / CELL) * columns + Math.floor(x / CELL)) * 3,
      ];
      for (let channel = 0; channel < 3; channel++) sums[to + channel] += data[from + channel];
    }
  }
  return Uint8Array.from(sums, (sum) => sum / CELL ** 2);
}

/** How much each cell differs from the one before it and the one above, which a new colour leaves alone. @param {Uint8Array} cells @param {number} columns */
function edgesOf(cells, columns) {
  const step = (/** @type {number} */ at, /** @type {number} */ back) =>
    Math.abs(cells[at] - (cells[at - back] ?? cells[at]));
  return cells.map((_, at) => {
    const first = at - (at % 3);
    const back = at % 3 === 0 ? 3 : 3 * columns;
    if (at % 3 === 2 || first % (3 * columns) === 0) return 0;
    return Math.min(step(first, back) + step(first + 1, back) + step(first + 2, back), 40);
  });
}

/** The middle of a patch is what was pressed, and counts most. */
const WEIGHTS = Float32Array.from({ length: COLUMNS * ROWS }, (_, at) => {
  const [x, y] = [((at % COLUMNS) + 0.5) / COLUMNS - 0.5, (Math.floor(at / COLUMNS) + 0.5) / ROWS - 0.5];
  return 1 / (1 + 30 * (x * x + y * y));
});
const WORST = FAR_OFF * WEIGHTS.reduce((sum, weight) => sum + weight);

/** From 0 to 1. @param {Uint8Array} patch @param {Uint8Array} cells @param {number} columns @param {number} corner  A cell's index. */
function likenessAt(patch, cells, columns, corner) {
  let cost = 0;
  for (let row = 0, own = 0; row < ROWS; row++) {
    for (let at = (corner + row * columns) * 3, end = at + COLUMNS * 3; at < end; at += 3, own += 3) {
      const [red, green] = [patch[own] - cells[at], patch[own + 1] - cells[at + 1]];
      const off = Math.abs(red) + Math.abs(green) + Math.abs(patch[own + 2] - cells[at + 2]);
      cost += Math.min(off, FAR_OFF) * WEIGHTS[own / 3];
    }
  }
  return 1 - cost / WORST;
}

/** It is empty where there is no canvas. @param {Document} page @param {number[]} point */
export function patchAt(page, [x, y]) {
  const pixels = readCanvases(page, [x - WIDTH / 2, y - HEIGHT / 2, WIDTH, HEIGHT]);
  const cells = pixels && cellsOf(pixels, [0, 0, COLUMNS, ROWS]);
  return cells?.some(Boolean) ? btoa(String.fromCharCode(...cells)) : "";
}

/** @typedef {{x: number, y: number, likeness: number}} Place */

/** How much stands out around a place, as a button does. @param {Uint8Array} edges @param {number} columns @param {number} corner */
const prominenceAt = (edges, columns, corner) => 1 - likenessAt(BLANK, edges, columns, corner);
const BLANK = new Uint8Array(COLUMNS * ROWS * 3);

/**
 * The best places by colour, then by outline, and then whatever stands out, for a button that looks new.
 * @param {Document} page @param {string} text @param {number[]} near  Of equal places, the nearest to this comes first.
 */
export function findPatch(page, text, near) {
  const { innerWidth, innerHeight } = page.defaultView ?? self;
  const pixels = readCanvases(page, [-WIDTH / 2, -HEIGHT / 2, innerWidth + WIDTH + CELL, innerHeight + HEIGHT + CELL]);
  if (!pixels) return [];
  const [columns, rows] = [pixels.width, pixels.height].map((side) => Math.floor(side / CELL));
  const patch = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const colours = cellsOf(pixels, [0, 0, columns, rows]);
  const [edges, outline] = [edgesOf(colours, columns), edgesOf(patch, COLUMNS)];
  const rank = (/** @type {Place} */ { x, y, likeness }) => likeness - Math.hypot(x - near[0], y - near[1]) / 1e6;
  /** @param {Place} one @param {Place} other */
  const better = (one, other) => (rank(other) > rank(one) ? other : one);
  /** @type {Place[]} */
  const finds = [];

  /** @param {number} count @param {number} apart @param {(corner: number) => number} rough @param {(cells: Uint8Array) => number} [exact] */
  function addBest(count, apart, rough, exact) {
    /** @type {Place[]} */
    let places = [];
    for (let y = 0; y < innerHeight; y += CELL) {
      for (let x = 0; x < innerWidth; x += CELL) places.push({ x, y, likeness: rough((y * columns + x) / CELL) });
    }
    for (let left = count; left > 0; left--) {
      places = places.filter((one) => finds.every(({ x, y }) => Math.hypot(x - one.x, y - one.y) >= apart));
      if (!places.length || !pixels) return;
      let best = places.reduce(better);
      const { x: middle, y: centre } = best;
      for (let y = Math.max(centre - CELL + 1, 0); exact && y < centre + CELL; y++) {
        for (let x = Math.max(middle - CELL + 1, 0); x < middle + CELL; x++) {
          best = better(best, { x, y, likeness: exact(cellsOf(pixels, [x, y, COLUMNS, ROWS])) });
        }
      }
      finds.push(best);
    }
  }

  addBest(
    2,
    APART,
    (corner) => likenessAt(patch, colours, columns, corner),
    (cells) => likenessAt(patch, cells, COLUMNS, 0),
  );
  addBest(1, APART, (corner) => likenessAt(outline, edges, columns, corner));
  addBest(PROMINENT, 2 * APART, (corner) => prominenceAt(edges, columns, corner));
  return finds;
}
