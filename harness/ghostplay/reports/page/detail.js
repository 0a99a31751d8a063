// All that is known of one cell.
import { pacePlot, timeline } from "./charts.js";
import { count, counted, data, MARKS } from "./data.js";
import { byId, html, section } from "./elements.js";
import { comparison, filmStrip } from "./pictures.js";

/** @import { Cell, Recording, Section, Suspect } from "./data.js" */

/** @param {Section} part @param {string} other */
function changeTable(part, other) {
  const headings = part.kind === "step" ? ["", "before", "after"] : ["", other, "this run"];
  const lines = part.changes.map(({ path, expected, actual }) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, path),
      html("td", {}, expected === null ? html("em", {}, "absent") : html("del", {}, expected)),
      html("td", {}, actual === null ? html("em", {}, "absent") : html("ins", {}, actual)),
    ),
  );
  const head = html("tr", {}, ...headings.map((text) => html("th", { scope: "col" }, text)));
  return html("table", { class: "changes" }, html("thead", {}, head), html("tbody", {}, ...lines));
}

/** @param {Suspect} suspect */
function source({ file, line, function: name, reason, is_guess, code }) {
  const lines = code.map(([number, text]) => html(number === line ? "mark" : "span", { "data-line": number }, text));
  const place = html("code", {}, line ? `${file}:${line}` : file);
  const heading = html("p", {}, place, name && ` in ${name}`, is_guess && html("i", {}, "a guess"));
  return html("div", { class: "suspect" }, heading, html("p", {}, reason), line !== null && html("pre", {}, ...lines));
}

/** @param {Section} part @param {string} other */
function told(part, other) {
  const tag = part.kind === "inputs" || part.kind === "errors" ? "pre" : "p";
  const table = part.changes.length > 0 && changeTable(part, other);
  const text = part.lines.length > 0 && html(tag, {}, part.lines.join("\n"));
  return section(part.kind, part.title, table, text, ...part.suspects.map(source));
}

/** @param {string} command */
function reproduction(command) {
  const code = html("code", {}, command);
  async function copy() {
    // Where the clipboard is refused, the selection is left for Ctrl-C.
    getSelection()?.selectAllChildren(code);
    await navigator.clipboard?.writeText(command).then(
      () => button.replaceChildren("Copied"),
      () => {},
    );
  }
  const button = html("button", { click: copy }, "Copy");
  return html("div", { class: "command" }, code, button);
}

/** @param {Cell} cell @param {string} title */
function heading(cell, title) {
  const badge = `${MARKS[cell.label]} ${cell.label}${cell.frame ? ` at frame ${count(cell.frame)}` : ""}`;
  const facts = [counted(cell.frames, "frame"), `${cell.seconds.toFixed(2)} s`, cell.digest && `digest ${cell.digest}`];
  return html(
    "div",
    { class: "heading" },
    html("h2", {}, title),
    html("span", { class: `badge ${cell.label}` }, badge),
    html("p", {}, facts.filter(Boolean).join(" · ")),
  );
}

/** @param {Recording} recording @param {number} column */
export function showDetail(recording, column) {
  const cell = recording.cells[column];
  byId("pace").replaceChildren(pacePlot(recording, cell) ?? "");
  const title = `${recording.name} on ${data.rows[column].name}`;
  if (!cell) return byId("detail").replaceChildren(html("h2", {}, title), html("p", {}, "It was not run on this row."));
  const state = data.states[cell.state];
  /** @param {string[]} kinds */
  const parts = (kinds) =>
    cell.sections.filter(({ kind }) => kinds.includes(kind)).map((part) => told(part, cell.other));
  const verdict = [cell.message && html("strong", {}, cell.message), cell.cause && html("p", {}, cell.cause)];
  const content = html(
    "div",
    {},
    heading(cell, title),
    verdict.some(Boolean) && html("div", { class: `verdict ${cell.label}` }, ...verdict),
    cell.notes.length > 0 && html("ul", { class: "notes" }, ...cell.notes.map((note) => html("li", {}, note))),
    cell.next && section("next", cell.next[0], reproduction(cell.next[1])),
    timeline(cell),
    ...parts(["source", "errors", "state"]),
    comparison(cell),
    ...parts(["step", "drawing"]),
    filmStrip(cell),
    ...parts(["inputs", "draws"]),
    cell.commands.length > 0 && section("again", "To reproduce", ...cell.commands.map(reproduction)),
    state && section("final", "Final state", html("pre", {}, state)),
  );
  byId("detail").replaceChildren(content);
  byId("detail").scrollTop = 0;
}
