// What the game says. A line fits the narrowest layout at about 29 characters.

import { LEVELS } from "./levels.js";

/** @typedef {{text: string, tone: "plain" | "good" | "bad"}} Notice */

/** @type {Record<import("./rules.js").Refusal, string>} */
const REFUSALS = {
  oob: "Keep it on the island!",
  same_slot: "It can't merge with itself",
  empty: "Nothing there to merge with",
  not_equal: "Those two are not twins",
  max_level: "Nothing beats a crown!",
  full: "No room: merge some first",
  poor: "Not enough coins yet",
};

/** @type {Notice} */
export const DAMAGED = { text: "Damaged save set aside", tone: "bad" };

/** @param {number} level */
export const nameOf = (level) => LEVELS[level - 1]?.name ?? "Empty";

/**
 * At most five characters, rounded down.
 * @param {number} coins
 */
export function amount(coins) {
  const digits = String(coins);
  if (digits.length <= 4) return digits;
  const group = Math.floor((digits.length - 1) / 3);
  const whole = digits.length - 3 * group;
  return digits.slice(0, whole) + (whole < 3 ? `.${digits.slice(whole, 3)}` : "") + "KMBTQ"[group - 1];
}

/**
 * @param {import("./rules.js").Happening} happening
 * @returns {Notice | null}
 */
export function noticeOf(happening) {
  if (happening.type === "refused") return { text: REFUSALS[happening.reason], tone: "bad" };
  if (happening.type === "paid") return { text: `Welcome back! +${amount(happening.coins)} coins`, tone: "good" };
  if (happening.type === "renewed") return { text: "A new island awaits!", tone: "good" };
  if (happening.type !== "merged") return null;
  const name = nameOf(happening.level);
  if (!happening.record) return { text: name, tone: "plain" };
  return { text: happening.level === LEVELS.length ? "You rule the island!" : `New: ${name}!`, tone: "good" };
}

/**
 * What to say when nothing has just happened.
 * @param {import("./rules.js").State} state
 */
export function hint({ board, selected, held, merges, bought }) {
  if (board.every((level) => level === LEVELS.length)) return "All crowns! Buy a new island";
  const level = board[held] || board[selected];
  if (level) return `${nameOf(level)}: find its twin`;
  if (merges < 3) return "Drag a tile onto its twin";
  return bought === 0 && merges < 20 ? "Coins buy better tiles" : "";
}
