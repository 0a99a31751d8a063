// Recordings by rows. One cell is chosen, and it alone takes the Tab key's focus.
import { count, data, isFailure, MARKS } from "./data.js";
import { showDetail } from "./detail.js";
import { byId, html } from "./elements.js";

/** @import { Cell, Recording } from "./data.js" */
/** @typedef {{recording: Recording, element: HTMLElement, cells: HTMLElement[]}} Line */

/** @param {Recording} recording */
const hasFailure = (recording) => Number(recording.cells.some(isFailure));

/** @param {Cell | null} cell @param {() => void} click */
function cellElement(cell, click) {
  const label = cell?.label ?? "not run";
  const text = cell?.frame
    ? `at ${count(cell.frame)}`
    : cell?.label === "matched"
      ? `${cell.seconds.toFixed(1)} s`
      : label;
  const name = cell?.frame ? `${label} ${text}` : label;
  const chip = html("span", { class: cell?.label ?? "absent" }, cell ? `${MARKS[cell.label]} ${text}` : "–");
  return html("td", { tabindex: -1, "aria-label": name, title: name, click }, chip);
}

/** Failures first. @type {Line[]} */
const lines = data.recordings
  .toSorted((one, other) => hasFailure(other) - hasFailure(one))
  .map((recording, place) => {
    const cells = recording.cells.map((cell, column) => cellElement(cell, () => choose(lines[place], column)));
    const element = html("tr", {}, html("th", { scope: "row", title: recording.name }, recording.name), ...cells);
    return { recording, element, cells };
  });
const headings = data.rows.map(({ name }) => html("th", { scope: "col", title: name }, name));
let shown = { lines, columns: data.rows.map((_, column) => column) };
/** @type {{line: Line, column: number} | null} */
let chosen = null;

/** @param {Line} line @param {number} column */
function choose(line, column, takesFocus = true) {
  for (const [cell, isChosen] of /** @type {const} */ ([
    [chosen?.line.cells[chosen.column], false],
    [line.cells[column], true],
  ])) {
    if (cell) Object.assign(cell, { tabIndex: isChosen ? 0 : -1, ariaSelected: isChosen ? "true" : null });
  }
  chosen = { line, column };
  showDetail(line.recording, column);
  if (takesFocus) focusMatrix();
}

export function focusMatrix() {
  chosen?.line.cells[chosen.column].focus();
}

const places = () => shown.lines.flatMap((line) => shown.columns.map((column) => ({ line, column })));

/** @param {1 | -1} direction */
export function nextFailure(direction) {
  const all = direction > 0 ? places() : places().reverse();
  const after = all.findIndex(({ line, column }) => line === chosen?.line && column === chosen.column) + 1;
  const found = [...all.slice(after), ...all].find(({ line, column }) => isFailure(line.recording.cells[column]));
  if (found) choose(found.line, found.column);
}

/** An empty set lets all through. @param {string} text @param {Set<string>} labels @param {Set<number>} columns */
export function filterMatrix(text, labels, columns) {
  const kept = data.rows.map((_, column) => column).filter((column) => !columns.size || columns.has(column));
  /** @param {Line} line @param {number} column */
  const isWanted = (line, column) => !labels.size || labels.has(line.recording.cells[column]?.label ?? "");
  for (const line of lines) {
    const isNamed = line.recording.name.toLowerCase().includes(text.trim().toLowerCase());
    line.element.hidden = !isNamed || !kept.some((column) => isWanted(line, column));
    for (const [column, cell] of line.cells.entries()) cell.classList.toggle("unwanted", !isWanted(line, column));
  }
  for (const cells of [headings, ...lines.map((line) => line.cells)]) {
    for (const [column, cell] of cells.entries()) cell.hidden = !kept.includes(column);
  }
  shown = { lines: lines.filter((line) => !line.element.hidden), columns: kept };
  byId("nothing").textContent = shown.lines.length ? "" : lines.length ? "Nothing fits the filters." : "No results.";
  byId("detail").hidden = byId("pace").hidden = !shown.lines.length;
  const wanted = places().filter(({ line, column }) => isWanted(line, column));
  if (!wanted.length || wanted.some(({ line, column }) => line === chosen?.line && column === chosen.column)) return;
  const first = wanted.find(({ line, column }) => isFailure(line.recording.cells[column])) ?? wanted[0];
  choose(first.line, first.column, false);
}

/** Steps down and right. @type {Record<string, number[]>} */
const MOVES = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
};

/** @template T @param {T[]} list @param {T} item @param {number} steps */
const stepped = (list, item, steps) => list[Math.max(0, Math.min(list.length - 1, list.indexOf(item) + steps))];

/** @param {KeyboardEvent} event */
function onKey(event) {
  // The keys work from the start, when nothing has the focus yet.
  const target = /** @type {Element} */ (event.target);
  if (target !== document.body && !target.closest("#matrix")) return;
  if (event.key === "Enter") byId("detail").focus();
  if (!chosen || !MOVES[event.key] || event.altKey || event.metaKey) return;
  event.preventDefault();
  const [down, right] = MOVES[event.key];
  choose(stepped(shown.lines, chosen.line, down), stepped(shown.columns, chosen.column, right));
}

export function showMatrix() {
  const head = html("thead", {}, html("tr", {}, html("th", { scope: "col" }, "recording"), ...headings));
  byId("matrix").append(head, html("tbody", {}, ...lines.map((line) => line.element)));
  document.addEventListener("keydown", onKey);
}
