// Gives an SVG path one form, whether it was written in absolute or in relative steps.

const COMMAND = /([a-df-z])([^a-df-z]*)/gi;
const NUMBER = /[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/gi;
// The two flags of an arc are single digits, and need no space after them.
const ARC = new RegExp(
  [..."nnnffnn"].map((part) => (part === "f" ? "([01])" : `(${NUMBER.source})`)).join("[\\s,]*"),
  "gi",
);
/** The arguments of each command. `n` is one that is not a coordinate. @type {Record<string, string>} */
const ARGUMENTS = { M: "xy", L: "xy", H: "x", V: "y", C: "xyxyxy", S: "xyxy", Q: "xyxy", T: "xy", A: "nnnnnxy" };

/** @param {string} path */
export function absolutePath(path) {
  /** @type {Record<string, number>} */
  let point = { x: 0, y: 0, n: 0 };
  let start = point;
  const steps = [];
  for (const [, letter, text] of path.matchAll(COMMAND)) {
    let name = letter.toUpperCase();
    const [kinds, isRelative] = [ARGUMENTS[name], name !== letter];
    if (!kinds) {
      steps.push(name);
      point = start;
      continue;
    }
    const numbers = (name === "A" ? [...text.matchAll(ARC)].flatMap((arc) => arc.slice(1)) : text.match(NUMBER)) ?? [];
    for (let at = 0; at + kinds.length <= numbers.length; at += kinds.length) {
      const values = Array.from(kinds, (kind, step) => Number(numbers[at + step]) + (isRelative ? point[kind] : 0));
      point = { ...point, ...Object.fromEntries(values.map((value, step) => [kinds[step], value])), n: 0 };
      const isStraight = kinds.length === 1;
      steps.push(
        isStraight ? "L" : name,
        ...(isStraight ? [point.x, point.y] : values).map((n) => Math.round(n * 1e4)),
      );
      // Further pairs after a move are lines.
      if (name === "M") [start, name] = [point, "L"];
    }
  }
  return steps.join(" ");
}
