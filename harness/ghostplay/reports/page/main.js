// The report's heading, its filters and its keys.
import { count, counted, data, MARKS } from "./data.js";
import { byId, html } from "./elements.js";
import { filterMatrix, focusMatrix, nextFailure, showMatrix } from "./matrix.js";

/** @import { Row } from "./data.js" */

const search = /** @type {HTMLInputElement} */ (byId("search"));
/** @type {Set<string>} */
const labels = new Set();
/** @type {Set<number>} */
const columns = new Set();
const filter = () => filterMatrix(search.value, labels, columns);

/** A button that puts an item in a filter, and takes it out. @template T @param {Set<T>} set @param {T} item */
function toggle(set, item) {
  const button = html("button", { "aria-pressed": false });
  button.addEventListener("click", () => {
    if (!set.delete(item)) set.add(item);
    button.ariaPressed = String(set.has(item));
    filter();
  });
  return button;
}

/** @param {Row} row @param {number} column */
function rowCard(row, column) {
  const supports = Object.entries(row.supports).map(([feature, has]) => {
    const lacking = feature === "touch" ? "touch off" : `no ${feature}`;
    return html("i", { class: has ? "has" : "" }, has ? feature : has === null ? `${feature}?` : lacking);
  });
  const shares = Object.entries(row.tally).map(([label, cells]) =>
    html("i", { class: label, style: `flex: ${cells}`, title: `${cells} ${label}` }),
  );
  const card = toggle(columns, column);
  card.title = "Show only this row";
  card.append(
    html("span", { class: "name" }, html("strong", {}, row.name), html("span", {}, ...supports)),
    ...[row.build, ...row.facts].filter(Boolean).map((fact) => html("small", {}, fact)),
    html("span", { class: "shares" }, ...shares),
  );
  return card;
}

/** @type {Record<string, () => void>} */
const KEYS = { "/": () => search.focus(), n: () => nextFailure(1), p: () => nextFailure(-1), Escape: focusMatrix };

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const leavesSearch = ["Enter", "ArrowDown"].includes(event.key) && focusMatrix;
  const act = event.target === search ? leavesSearch : KEYS[event.key];
  if (!act) return;
  event.preventDefault();
  act();
});
search.addEventListener("input", filter);

for (const [label, cells] of Object.entries(data.tally)) {
  const button = byId("filters").appendChild(toggle(labels, label));
  button.className = label;
  button.append(`${MARKS[label]} ${count(cells)} ${label}`);
}
const [worst] = Object.entries(data.tally);
if (worst) document.title = `${worst[1]} ${worst[0]} · ${document.title}`;
byId("summary").append(
  `${counted(data.recordings.length, "recording")} on ${counted(data.rows.length, "row")} · ${data.made}`,
);
for (const game of data.games) byId("summary").append(html("small", { title: game }, game));
byId("rows").append(...data.rows.map(rowCard));
showMatrix();
filter();
