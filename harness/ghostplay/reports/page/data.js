// What `html.py` put into the page.

/**
 * @typedef {"matched" | "known" | "diverged" | "unrepeatable" | "error"} Label
 * @typedef {{path: string, expected: string | null, actual: string | null}} Change
 * @typedef {{file: string, line: number | null, function: string, reason: string, is_guess: boolean, code: [number, string][]}} Suspect
 * @typedef {{kind: string, title: string, lines: string[], changes: Change[], suspects: Suspect[]}} Section
 * @typedef {{frame: number, path: string, images: (number | null)[]}} Pictures  Expected, actual and diff.
 *
 * @typedef {object} Cell
 * @property {Label} label
 * @property {number | null} frame  The first bad one.
 * @property {number} frames
 * @property {number} seconds
 * @property {string | null} digest
 * @property {string} message
 * @property {string} cause
 * @property {Section[]} sections
 * @property {string[]} notes
 * @property {string[]} commands
 * @property {[string, string] | null} next  When to run the next command, and that command.
 * @property {string} other  What it was compared with.
 * @property {{oracle: string, frame: number, spans: number[][]}[]} sightings
 * @property {number[]} inputs  Frames.
 * @property {Pictures[]} pictures
 * @property {{frame: number, image: number | null}[]} film
 * @property {number[]} pace  Milliseconds a frame, evenly over the run.
 * @property {number} state  A place in `states`.
 *
 * @typedef {{name: string, cells: (Cell | null)[]}} Recording
 * @typedef {Record<string, number>} Tally
 * @typedef {{name: string, build: string, facts: string[], supports: Record<string, boolean | null>, tally: Tally}} Row
 */

/** @type {{tally: Tally, made: string, games: string[], rows: Row[], recordings: Recording[], states: string[], images: string[]}} */
export const data = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** An outcome is never told by its colour alone. @type {Record<string, string>} */
export const MARKS = { matched: "✓", known: "≈", diverged: "✕", unrepeatable: "≠", error: "!" };

/** @param {Cell | null} cell */
export const isFailure = (cell) => Boolean(cell) && cell?.label !== "matched" && cell?.label !== "known";

/** @param {number} value */
export const count = (value) => value.toLocaleString("en");

/** @param {number} value @param {string} noun */
export const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
