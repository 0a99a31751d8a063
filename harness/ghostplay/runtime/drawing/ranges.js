// WebGL 2 takes an array with an offset, and compiled games pass their whole heap in that way. Only the part that is
// read counts, and not where it lies.
import { reportOnce } from "../kernel/link.js";

/** @typedef {(args: any[], gl: WebGL2RenderingContext) => unknown[]} Range  Gives a call's arguments as they are hashed. */

/** The values in a pixel of each format that has fewer than four. @type {Record<number, number>} */
const CHANNELS = {
  ...{ 6402: 1, 6403: 1, 6406: 1, 6409: 1, 36244: 1 },
  ...{ 6410: 2, 33319: 2, 33320: 2 },
  ...{ 6407: 3, 35904: 3, 36248: 3 },
};
/** Types such as UNSIGNED_SHORT_5_6_5, which have a whole pixel in one value. */
const PACKED = new Set([32819, 32820, 33635, 33640, 34042, 35899, 35902]);

/** @param {any[]} args @param {number} at  The array's place. @param {number} offset  Its offset's. @param {() => number} count  Zero for all the rest. */
function cut(args, at, offset, count) {
  const [data, from] = [args[at], args[offset] ?? 0];
  if (args.length <= offset || !(data?.subarray || Array.isArray(data))) return args;
  reportOnce("traits", "newly-tamed");
  const end = from + (count() || data.length);
  return args.slice(0, offset).with(at, data.subarray ? data.subarray(from, end) : data.slice(from, end));
}

/** For a call whose offset is followed by a count. @param {number} at @param {number} [offset] @returns {Range} */
const counted =
  (at, offset = at + 1) =>
  (args) =>
    cut(args, at, offset, () => args[offset + 1]);

/** @param {number} size  The place of the width. @param {number} axes @param {number} at  That of the pixels. @returns {Range} */
const pixels = (size, axes, at) => (args, gl) =>
  cut(args, at, at + 1, () => {
    const [width, height, depth = 1] = args.slice(size, size + axes);
    const [format, type, { BYTES_PER_ELEMENT: bytes }] = args.slice(at - 2);
    const values = PACKED.has(type) ? 1 : (CHANNELS[format] ?? 4);
    const [alignment, length, skipped, skippedRows] = [
      gl.UNPACK_ALIGNMENT,
      gl.UNPACK_ROW_LENGTH,
      gl.UNPACK_SKIP_PIXELS,
      gl.UNPACK_SKIP_ROWS,
    ].map((name) => gl.getParameter(name));
    const row = (Math.ceil(((length || width) * values * bytes) / alignment) * alignment) / bytes;
    const [tall, skippedImages] =
      axes > 2 ? [gl.UNPACK_IMAGE_HEIGHT, gl.UNPACK_SKIP_IMAGES].map((name) => gl.getParameter(name)) : [0, 0];
    const rows = (skippedImages + depth - 1) * (tall || height) + skippedRows + height - 1;
    return Math.max(1, rows * row + (skipped + width) * values);
  });

/** Each list is followed by its offset, and the last argument counts the draws. @type {Range} */
function listed(args) {
  reportOnce("traits", "newly-tamed");
  const parts = args.map((part, at) => part?.slice?.(args[at + 1], args[at + 1] + args.at(-1)) ?? part);
  return parts.filter((_, at) => !args[at - 1]?.slice);
}

/** @type {[RegExp, Range][]} */
const RANGES = [
  [/^uniformMatrix/, counted(2)],
  [/^uniform.*v$/, counted(1)],
  [/^bufferData$/, counted(1, 3)],
  [
    /^bufferSubData$/,
    ([to, place, data, from = 0, count = 0]) => [
      to,
      place,
      data?.subarray?.(from, count ? from + count : undefined) ?? data,
    ],
  ],
  [/^clearBuffer.*v$/, (args, gl) => cut(args, 2, 3, () => (args[0] === gl.COLOR ? 4 : 1))],
  [/^texImage2D$/, pixels(3, 2, 8)],
  [/^texSubImage2D$/, pixels(4, 2, 8)],
  [/^texImage3D$/, pixels(3, 3, 9)],
  [/^texSubImage3D$/, pixels(5, 3, 10)],
  [/^compressedTexImage2D$/, counted(6)],
  [/^compressedTex(SubImage2D|Image3D)$/, counted(7)],
  [/^compressedTexSubImage3D$/, counted(9)],
  [/^multiDraw/, listed],
];

/** @param {string} name */
export const rangeOf = (name) => RANGES.find(([pattern]) => pattern.test(name))?.[1];
