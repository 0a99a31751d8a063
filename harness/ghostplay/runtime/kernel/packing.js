// JSON with its long strings appended as they are. Escaped, a save full of quotes would take twice the room.
import { real } from "./real.js";

const LONG = 32;
const LENGTH = "~";

/** @param {unknown} value */
export function pack(value) {
  let strings = "";
  const json = real.stringify(value, (_, item) => {
    if (typeof item !== "string" || item.length < LONG) return item;
    strings += item;
    return { [LENGTH]: item.length };
  });
  return `${json}\n${strings}`;
}

/** @param {string} text */
export function unpack(text) {
  const jsonEnd = text.indexOf("\n");
  let end = jsonEnd + 1;
  return JSON.parse(text.slice(0, jsonEnd), (_, item) => {
    const length = item?.[LENGTH];
    if (typeof length !== "number") return item;
    end += length;
    return text.slice(end - length, end);
  });
}
