// Keeps a state as it was, while the game goes on changing its own objects.

const { keys, getPrototypeOf, create, prototype: objectPrototype } = Object;
/** The objects being copied, each followed by its copy. @type {unknown[]} */
const trail = [];

/** @param {unknown} value */
const isPlain = (value) => typeof value !== "object" || value === null;

/** @param {any} value @returns {any} */
function copy(value) {
  if (isPlain(value)) return value;
  if (Array.isArray(value) && value.every(isPlain)) return value.slice();
  const cycle = trail.indexOf(value);
  if (cycle >= 0) return trail[cycle + 1];
  const prototype = getPrototypeOf(value);
  const tag = Array.isArray(value) ? "Array" : prototype === objectPrototype ? "Object" : tagOf(value);
  const made = prototype === objectPrototype ? { ...value } : EMPTY[tag]?.(prototype);
  if (!made) return tag === "Date" ? new value.constructor(+value) : (value.slice?.() ?? value);
  trail.push(value, made);
  if (tag === "Array") for (let at = 0; at < value.length; at++) made.push(copy(value[at]));
  else if (tag === "Map") for (const [key, item] of value) made.set(key, copy(item));
  else if (tag === "Set") for (const item of value) made.add(copy(item));
  else if (prototype === objectPrototype) {
    for (const key of Object.keys(made)) if (!isPlain(made[key])) made[key] = copy(made[key]);
  }
  // Assigning would run the class's setters.
  else for (const key of keys(value)) Object.defineProperty(made, key, { value: copy(value[key]), enumerable: true });
  trail.pop();
  trail.pop();
  return made;
}

/** @param {object} value */
const tagOf = (value) => objectPrototype.toString.call(value).slice(8, -1);

/** @type {Record<string, (prototype: object) => any>} */
const EMPTY = { Array: () => [], Object: (prototype) => create(prototype), Map: () => new Map(), Set: () => new Set() };

/** @param {unknown} state */
export function copyOf(state) {
  if (trail.length) trail.length = 0;
  return copy(state);
}

/** A value from its canonical form, for a state that has crossed a reload. @param {any} form @returns {any} */
export function revive(form) {
  if (typeof form !== "object" || form === null) return form;
  if (Array.isArray(form)) return form.map(revive);
  if (form.$map) return new Map(revive(form.$map));
  if (form.$set) return new Set(revive(form.$set));
  if (form.$number) return Number(form.$number);
  if (form.$bigint) return BigInt(form.$bigint);
  if (form.$date) return new Date(Number(form.$date));
  if (form.$type) return undefined;
  return Object.fromEntries(Object.entries(form).map(([key, item]) => [key, revive(item)]));
}
