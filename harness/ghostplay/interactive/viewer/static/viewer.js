// The viewer's page. `viewer/viewer.py` runs the replay, and this shows where it stands.
import { act, byId, follow } from "../../static/connection.js";
import { showStage, stage } from "../../static/stage.js";
import { drawHands, drawTimeline } from "./drawings.js";
import { resetPanels, showPanels } from "./panels.js";
import { resetTransport, seekTo, showPlace } from "./transport.js";

/** @type {Record<string, string>} */
const VEILS = {
  seeking: "Seeking…",
  halted: "The replay has stopped. Step or seek to open it again.",
  preparing: "Getting ready…",
  proving: "Proving the recording on every row…",
};
/** @type {any} */
let timeline = null;
/** @type {any} */
let now = null;
let mode = "seeking";
let target = 0;

/** @param {string} next */
function showMode(next) {
  if (next === mode) return;
  if (mode === "halted" && next === "seeking") showNotice(null);
  mode = document.body.dataset.mode = next;
  const isViewing = ["seeking", "playing", "paused", "halted"].includes(mode);
  byId("veil").textContent = VEILS[mode] ?? "";
  byId("play").ariaLabel = mode === "playing" ? "Pause" : "Play";
  byId("transport").disabled = byId("take-over").hidden = byId("verdict").hidden = !isViewing;
  byId("stop").hidden = mode !== "recording";
  byId("ready").hidden = mode !== "ready";
  if (!isViewing) byId("naming").close();
  if (mode === "ready") byId("go").focus();
  if (mode === "recording") stage.frame?.contentWindow?.focus();
}

/** @param {{text: string, good: boolean, recording?: string} | null} notice */
function showNotice(notice) {
  byId("notice").hidden = !notice;
  if (!notice) return;
  Object.assign(byId("notice-text"), { textContent: notice.text, className: notice.good ? "good" : "bad" });
  byId("open").hidden = !notice.recording;
  byId("open").onclick = () => {
    showNotice(null);
    act({ do: "open", name: notice.recording });
  };
}

byId("dismiss").onclick = () => showNotice(null);
byId("verdict").onclick = () => seekTo(now?.verdict.frame ?? 0);
byId("take-over").onclick = () => {
  act({ do: "step", frames: 0 });
  byId("new-name").value = `${timeline.name}-from-${target}`;
  byId("refusal").textContent = "";
  byId("naming").showModal();
  byId("new-name").select();
};
byId("cancel").onclick = () => byId("naming").close();
byId("naming-form").onsubmit = (/** @type {Event} */ event) => {
  event.preventDefault();
  act({ do: "record", name: byId("new-name").value });
};
byId("go").onclick = () => act({ do: "go" });
// Had Enter started the play on its way down, the game would hear it come up.
byId("go").onkeydown = (/** @type {KeyboardEvent} */ event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  if (!event.repeat) byId("go").addEventListener("keyup", () => byId("go").click(), { once: true });
};
byId("stop").onclick = () => act({ do: "stop" });
addEventListener("keydown", (event) => {
  if (event.key === (mode === "ready" ? "Escape" : mode === "recording" ? "F9" : null)) act({ do: "stop" });
});

// A replayed game may take the focus, and would then swallow the viewer's keys.
/** @type {HTMLElement | null} */
let focused = null;
addEventListener("focusin", (event) => {
  focused = /** @type {HTMLElement} */ (event.target);
});
function regainFocus() {
  if (mode === "recording" || !stage.frame || document.activeElement !== stage.frame) return;
  stage.frame.blur();
  window.focus();
  focused?.focus({ preventScroll: true });
}
addEventListener("blur", () => setTimeout(regainFocus));

follow({
  timeline(next) {
    timeline = next;
    now = null;
    document.title = `${timeline.name} · Ghostplay`;
    byId("name").textContent = timeline.name;
    byId("facts").textContent = `${timeline.viewport.join("×")} · ${timeline.fps} fps · seed ${timeline.seed}`;
    resetTransport(timeline);
    resetPanels(timeline);
    drawTimeline(timeline, undefined);
  },
  stage: showStage,
  now(next) {
    if (next.verdict.frame !== now?.verdict.frame) drawTimeline(timeline, next.verdict.frame ?? undefined);
    now = next;
    document.body.dataset.frame = now.frame;
    drawHands(now.inputs);
    showPanels(now);
    regainFocus();
  },
  target(frame) {
    target = frame;
    showPlace(frame);
    byId("naming-title").textContent = `Take over after frame ${frame}`;
  },
  mode: showMode,
  notice: showNotice,
  refusal(text) {
    byId("refusal").textContent = text;
  },
});
