import {
  INVERSE_PI,
  QUARTER_SINES,
  SHORT_STEP_HEAD,
  SHORT_STEP_TAIL,
  STEP_HEAD,
  STEP_REST,
  STEP_TAIL,
} from "./constants.js";
import {
  abs,
  addPairs,
  dividePairs,
  exponentOf,
  floor,
  fround,
  multiplyPairs,
  pairOf,
  powerOfTwo,
  productError,
  tail,
} from "./exact.js";

// An angle is cut into a whole number of steps, 128 to a turn, and a remainder of about half a step at most.
const QUARTER_TURN = 32;

const sines = new Float64Array(256);
for (let step = 0; step < 128; step++) {
  const mirrored = QUARTER_TURN - abs((step & 63) - QUARTER_TURN);
  const sign = step < 64 ? 1 : -1;
  sines[2 * step] = sign * QUARTER_SINES[2 * mirrored];
  sines[2 * step + 1] = sign * QUARTER_SINES[2 * mirrored + 1];
}

/** The last reduced angle's remainder, as a head and a tail. */
const remainder = new Float64Array(2);

/**
 * Reduces any finite angle, in fixed point with 192 bits after the point.
 * @param {number} x
 */
function reduceByIntegers(x) {
  const exponent = exponentOf(abs(x)) - 52;
  const scaled = (BigInt(x * powerOfTwo(-exponent)) * INVERSE_PI) >> BigInt(1200 - 6 - 192 - exponent);
  const fraction = BigInt.asIntN(192, scaled);
  const head = Number(fraction);
  const unit = powerOfTwo(-192);
  remainder[0] = multiplyPairs(head * unit, Number(fraction - BigInt(head)) * unit, STEP_HEAD, STEP_TAIL);
  remainder[1] = tail[0];
  return Number(((scaled - fraction) >> 192n) & 127n);
}

/**
 * Reduces an angle that is large or very near a step. Games take the sine of `Date.now()`, so BigInt is kept for
 * angles larger still.
 * @param {number} x
 * @param {number} steps
 */
function reduceByPairs(x, steps) {
  if (abs(x) > 1e13) return reduceByIntegers(x);
  const near = x - steps * STEP_HEAD - productError(steps, STEP_HEAD);
  remainder[0] = addPairs(near, -steps * STEP_REST, -steps * STEP_TAIL, -productError(steps, STEP_TAIL));
  remainder[1] = tail[0];
  return abs(remainder[0]) > abs(steps) * 1e-28 ? steps & 127 : reduceByIntegers(x);
}

/**
 * The sine of an angle plus some steps, as a pair, by the angle sum formula. It is one function because calls would
 * take a third of its time.
 * @param {number} x Finite.
 * @param {number} added
 */
function sinePair(x, added) {
  let steps = floor(x * (1 / STEP_HEAD) + 0.5);
  const near = x - steps * SHORT_STEP_HEAD;
  const correction = steps * SHORT_STEP_TAIL;
  let r = near - correction;
  let rTail = near - r - correction;
  // The correction's rounding error grows with the steps, and must stay 60 bits below the remainder.
  if (abs(x) > 5e4 || abs(r) < abs(steps) * 2e-9) {
    steps = reduceByPairs(x, steps);
    r = remainder[0];
    rTail = remainder[1];
  }
  const at = 2 * ((steps + added) & 127);
  const ahead = (at + 2 * QUARTER_TURN) & 255;
  const sine = sines[at];
  const sineTail = sines[at + 1];
  const cosine = sines[ahead];
  const cosineTail = sines[ahead + 1];
  const z = r * r;
  const sineCurve = r * z * (-1 / 6 + z * (1 / 120 + z * (-1 / 5040 + z * (1 / 362880))));
  const cosineCurve = z * (-1 / 2 + z * (1 / 24 + z * (-1 / 720 + z * (1 / 40320))));
  // 26 bits times 24 bits is exact.
  const short = fround(r);
  const linear = cosine * short;
  const sum = sine + linear;
  const tails = sine - sum + linear + sineTail + cosineTail * r + cosine * (r - short + rTail);
  return pairOf(sum, tails + ((cosine + cosineTail) * sineCurve + (sine + sineTail) * cosineCurve));
}

/** @param {number} x */
export function sin(x) {
  if (abs(x) < 1e-9) return x;
  return abs(x) < Infinity ? sinePair(x, 0) : NaN;
}

/** @param {number} x */
export function cos(x) {
  return abs(x) < Infinity ? sinePair(x, QUARTER_TURN) : NaN;
}

/** @param {number} x */
export function tan(x) {
  if (abs(x) < 1e-9) return x;
  if (!(abs(x) < Infinity)) return NaN;
  const sine = sinePair(x, 0);
  const sineTail = tail[0];
  const cosine = sinePair(x, QUARTER_TURN);
  return dividePairs(sine, sineTail, cosine, tail[0]);
}
