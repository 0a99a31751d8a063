// A device's page. `devices/device.py` runs the replays, and this shows them.
import { act, byId, element, follow } from "../../static/connection.js";
import { showStage, stage } from "../../static/stage.js";

/** @type {Record<string, string>} */
const COLOURS = { matched: "good", diverged: "bad", unrepeatable: "bad", error: "warn", waiting: "dim" };
// Some engines draw only at whole scales, and goldens above 2 are large for no gain.
const LARGEST_SCALE = 2;
const touch = matchMedia("(pointer: coarse)").matches;
/** @type {{recording: string, outcome?: string, message?: string, pace?: string}[]} */
let cells = [];
// The keyboard that comes up for the name makes the window shorter.
let screenSize = [innerWidth, innerHeight];

// A recording starts only once the replay that is running has ended.
let isAsking = false;

/** @param {boolean} asking */
function showRecordButton(asking) {
  const { mode } = document.body.dataset;
  isAsking = asking && mode !== "recording";
  byId("record").disabled = isAsking || mode === "recording" || mode === "proving";
  byId("record").textContent = isAsking ? "Starting…" : "Record";
}

function showSummary() {
  const { mode } = document.body.dataset;
  const done = cells.filter((cell) => cell.outcome);
  const matched = done.filter((cell) => cell.outcome === "matched");
  let text = cells.length ? `${matched.length} of ${cells.length} matched.` : "There are no recordings yet.";
  if (mode === "replaying") text = `Replaying ${done.length + 1} of ${cells.length}. Keep this page in front.`;
  if (mode === "proving") text = "Proving the recording on every row…";
  byId("summary").textContent = text;
}

/** @param {(typeof cells)[number]} cell */
function cellPart({ recording, outcome = "waiting", message, pace }) {
  const details = [message, pace].filter(Boolean).map((text) => element("p", "dim", String(text)));
  const chip = element("span", `chip ${COLOURS[outcome]}`, outcome);
  return element("li", "", element("span", "", recording), chip, ...details);
}

addEventListener("resize", () => {
  if (innerWidth !== screenSize[0] || innerHeight > screenSize[1]) screenSize = [innerWidth, innerHeight];
});
byId("own-size").checked = touch;
byId("insecure").hidden = isSecureContext;
byId("again").onclick = () => act({ do: "replay" });
byId("recorder").onsubmit = (/** @type {Event} */ event) => {
  event.preventDefault();
  byId("refusal").textContent = "";
  byId("new-name").blur();
  showRecordButton(true);
  const scale = Math.max(1, Math.min(LARGEST_SCALE, Math.round(devicePixelRatio)));
  const viewport = byId("own-size").checked ? /** @type {[number, number]} */ (screenSize) : null;
  act({ do: "record", name: byId("new-name").value, viewport, scale, touch });
};

follow({
  name(name) {
    byId("name").textContent = name;
  },
  cells(next) {
    cells = next;
    byId("cells").replaceChildren(...cells.map(cellPart));
    showSummary();
  },
  mode(mode) {
    document.body.dataset.mode = mode;
    byId("again").disabled = mode !== "idle";
    showRecordButton(isAsking);
    showSummary();
  },
  stage(wanted) {
    showStage(wanted);
    if (document.body.dataset.mode === "recording") stage.frame?.focus();
  },
  notice(notice) {
    byId("notice").hidden = !notice;
    if (!notice) return;
    Object.assign(byId("notice"), { textContent: notice.text, className: `card ${notice.good ? "good" : "bad"}` });
    showRecordButton(false);
    byId("notice").scrollIntoView({ block: "end" });
  },
  refusal(text) {
    byId("refusal").textContent = text;
    showRecordButton(false);
  },
});
