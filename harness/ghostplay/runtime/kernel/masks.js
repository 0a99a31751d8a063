// A secret is masked in the addresses and measured texts of a trace. The game mostly got it from the trace, and asks
// with the mask. If it has the secret in its own code, or makes it up, it asks with the real one.

/** Those of a text, an e-mail address and a number, as `trace/secrets/known.py` writes them. */
const MASKS = /\*\d*\*{2,}|[\dx.+-]{1,64}(@|%40)x[x.-]+|\b10{5,}\d\d\b/g;

/** @param {string} name @param {string} stencil  Has a `*` wherever any character will do. */
const fits = (name, stencil) =>
  name.length === stencil.length && stencil.split("").every((letter, at) => letter === "*" || letter === name[at]);

/** @param {Iterable<string>} recorded @returns {(name: string) => string} Gives what the trace calls something. */
export function namesInTrace(recorded) {
  const names = new Map(Array.from(recorded, (name) => [name, name]));
  /** Those with a mask that have not been asked for, in the order of their first use. */
  const unclaimed = new Set([...names.keys()].filter((name) => name.match(MASKS)));
  if (!unclaimed.size) return (name) => name;
  /** @param {string} masked */
  const stencilOf = (masked) => masked.replace(MASKS, (mask) => "*".repeat(mask.length));
  return (name) => {
    const found = names.get(name) ?? [...unclaimed].find((masked) => fits(name, stencilOf(masked))) ?? name;
    names.set(name, found);
    unclaimed.delete(found);
    return found;
  };
}
