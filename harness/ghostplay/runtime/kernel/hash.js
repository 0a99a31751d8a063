// A 32-bit hash that is cheap enough for every value of every frame.

const { imul } = Math;

/** Add one word. For a given hash, no two words give the same result. @param {number} hash @param {number} word */
export function mix(hash, word) {
  const product = imul(hash ^ word, 0x9e3779b1);
  return ((product ^ (product >>> 15)) + 0x632be5ab) | 0;
}

const CACHED_LENGTH = 64;
const CACHED_STRINGS = 4096;
/** @type {Map<string, number>} */
const known = new Map();

/** @param {string} text */
export function hashText(text) {
  let hash = text.length <= CACHED_LENGTH ? known.get(text) : undefined;
  if (hash !== undefined) return hash;
  hash = text.length;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  if (text.length <= CACHED_LENGTH) {
    if (known.size >= CACHED_STRINGS) known.clear();
    known.set(text, hash);
  }
  return hash;
}

/** @param {ArrayBufferLike} buffer @param {number} offset @param {number} length  In bytes. */
export function hashBytes(buffer, offset, length) {
  let hash = length;
  let done = 0;
  if (length >= 16) {
    const count = (length >> 4) << 2;
    const words =
      offset % 4 ? new Int32Array(buffer.slice(offset, offset + count * 4)) : new Int32Array(buffer, offset, count);
    // Four lanes, so that the processor overlaps their multiplications. Vertex buffers are often mostly empty.
    let b = 1;
    let c = 2;
    let d = 3;
    for (let at = 0; at < count; at += 4) {
      const w = words[at];
      const x = words[at + 1];
      const y = words[at + 2];
      const z = words[at + 3];
      if ((w | x | y | z) === 0) continue;
      hash = mix((hash + at) | 0, w);
      b = mix(b, x);
      c = mix(c, y);
      d = mix(d, z);
    }
    hash = mix(mix(mix(hash, b), c), d);
    done = count * 4;
  }
  if (done < length) for (const byte of new Uint8Array(buffer, offset + done, length - done)) hash = mix(hash, byte);
  return hash;
}
