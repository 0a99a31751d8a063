// Decides which painting may be left out. A surface is a canvas or a WebGL framebuffer.
// A fully drawn run reports when each was painted; `shortcut.py` turns that into the spans that a later run skips.
import { options } from "../kernel/boot.js";
import { clock } from "../kernel/clock.js";
import { reportOnce } from "../kernel/link.js";
import { wrap } from "../kernel/patch.js";
import { persistent } from "../kernel/persistence.js";

/**
 * @typedef {object} Surface
 * @property {number} id  Its place among the surfaces, by first use.
 * @property {number} frame  The last frame in which it was used.
 * @property {boolean} skipped  Whether that frame's painting is left out.
 * @property {boolean} stale  Whether it lacks painting, and has no marker in its place yet.
 * @property {number[]} recent  The last few frames in which it was painted.
 * @property {number[][]} spans  The first and last frame of each span still to skip.
 * @property {boolean} pure  Whether it is known to hold nothing that came from another surface.
 */

const RECENT_FRAMES = 3;
const made = persistent("surfaces", { count: 0 });
/** @type {WeakMap<object, Surface>} */
const surfaces = new WeakMap();
/** Surfaces painted in more than a few frames: only those are worth skipping. @type {Set<Surface>} */
const busy = new Set();
/** Those of which any painting has been left out. @type {Set<Surface>} */
const lacking = new Set();

/** @param {object} owner */
export function surfaceOf(owner, pure = false) {
  let surface = surfaces.get(owner);
  if (!surface) {
    const id = made.count++;
    const spans = [...(options.skip[id] ?? options.skip["*"] ?? [])];
    surface = { id, frame: 0, skipped: false, stale: false, recent: [], spans, pure };
    surfaces.set(owner, surface);
  }
  return surface;
}

/** Note that the surface is being painted, and say whether to leave that out. @param {Surface} surface */
export function skips(surface) {
  const frame = clock.frame + 1;
  if (surface.frame !== frame) {
    const { spans, recent } = surface;
    surface.frame = frame;
    while (spans.length && spans[0][1] < frame) spans.shift();
    // A plan for any surface spares those that are seldom painted, such as a label's, which an engine may read back.
    const isMeant = surface.id in options.skip || recent.length >= RECENT_FRAMES;
    surface.skipped = isMeant && spans.length > 0 && spans[0][0] <= frame;
    if (surface.skipped) lacking.add(surface);
    if (recent.push(frame) > RECENT_FRAMES) {
      recent.shift();
      busy.add(surface);
    }
  }
  return surface.skipped;
}

/** The game is reading pixels. @param {Surface} [from]  Left out where they may come from any surface. */
export function readBack(from) {
  reportOnce("traits", "engine-bound");
  for (const surface of from?.pure ? [from] : [...busy, ...lacking]) {
    reportOnce("read_back", String(surface.id));
    if (lacking.has(surface)) reportOnce("traits", "read-skipped-paint");
  }
}

/** A path is left out along with its painting, unless the plan names "paths" as it would a surface. */
export const keepsPaths = "paths" in options.skip;

/** The game is asking whether a point lies in the current path. @param {boolean} hasGap */
export function readPath(hasGap) {
  reportOnce("traits", "engine-bound");
  reportOnce("read_back", "paths");
  if (hasGap) reportOnce("traits", "read-skipped-paint");
}

/**
 * @param {any} owner @param {string[]} names  Methods that show the game what was painted.
 * @param {(self: any, args: any[]) => void} [note]
 */
export function noteReads(owner, names, note = () => readBack()) {
  for (const name of names) {
    wrap(
      owner,
      name,
      (native) =>
        function (...args) {
          note(this, args);
          return native.apply(this, args);
        },
    );
  }
}

/** For each busy surface, the frame from which it must be drawn for a screenshot taken now. */
export const paintedFrames = () => Object.fromEntries([...busy].map(({ id, recent }) => [id, recent[0]]));
