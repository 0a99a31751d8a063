// The controls that move the replay, and their keys.
import { act, byId } from "../../static/connection.js";

const [seek, frameField, speed] = ["seek", "frame", "speed"].map(byId);
let fps = 60;
let isDragging = false;
let isTyping = false;

/** @param {number} frame */
export const seekTo = (frame) => act({ do: "seek", frames: Math.min(frame, Number(seek.max)) });

/** @param {number} by */
function changeSpeed(by) {
  speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + by));
  speed.onchange();
}

/** @param {number} frame */
function clockTime(frame) {
  const hundredths = Math.floor((frame * 100) / fps);
  return `${Math.floor(hundredths / 6000)}:${((hundredths % 6000) / 100).toFixed(2).padStart(5, "0")}`;
}

/** @param {any} timeline */
export function resetTransport(timeline) {
  fps = timeline.fps;
  seek.max = timeline.frames;
  byId("length").textContent = `of ${timeline.frames}`;
}

/** @param {number} frame */
export function showPlace(frame) {
  if (!isDragging) seek.value = frame;
  if (!isTyping) frameField.value = frame;
  byId("time").textContent = `${clockTime(frame)} of ${clockTime(seek.max)}`;
  byId("timeline").style.setProperty("--done", `${(100 * frame) / seek.max}%`);
}

byId("first").onclick = () => seekTo(0);
byId("back").onclick = () => act({ do: "step", frames: -1 });
byId("play").onclick = () => act({ do: "toggle" });
byId("forward").onclick = () => act({ do: "step", frames: 1 });
byId("last").onclick = () => seekTo(Infinity);
speed.onchange = () => act({ do: "speed", speed: Number(speed.value) });
seek.oninput = () => {
  isDragging = true;
  seekTo(seek.valueAsNumber);
};
seek.onchange = seek.onpointerup = () => {
  isDragging = false;
};
frameField.onfocus = () => frameField.select();
frameField.oninput = () => {
  isTyping = true;
};
frameField.onchange = () => {
  isTyping = false;
  if (/^\d+$/.test(frameField.value.trim())) seekTo(Number(frameField.value));
  else frameField.value = seek.value;
};
// No `change` comes for a number that is typed again.
frameField.onblur = () => {
  isTyping = false;
};
frameField.onkeydown = (/** @type {KeyboardEvent} */ event) => {
  if (event.key === "Enter") frameField.blur();
};

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const KEYS = {
  " ": () => act({ do: "toggle" }),
  ArrowLeft: ({ shiftKey }) => act({ do: "step", frames: shiftKey ? -fps : -1 }),
  ArrowRight: ({ shiftKey }) => act({ do: "step", frames: shiftKey ? fps : 1 }),
  Home: () => seekTo(0),
  End: () => seekTo(Infinity),
  "[": () => act({ do: "skip", frames: -1 }),
  "]": () => act({ do: "skip", frames: 1 }),
  "-": () => changeSpeed(-1),
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  i: () => byId("overlay").click(),
  t: () => byId("take-over").click(),
};

addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target);
  const press = KEYS[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  // Some keyboards need AltGr, which counts as Ctrl and Alt, for a bracket.
  const isBrowsers = event.metaKey || (event.ctrlKey !== event.altKey && !/[[\]]/.test(event.key));
  if (!press || isBrowsers || byId("transport").disabled || target.closest("dialog, input[type=text]")) return;
  if (event.key === " " && target.matches("button, summary, select, input[type=checkbox]")) return;
  event.preventDefault();
  press(event);
});
// After a click, Space is to play, and not to press that button again.
addEventListener("click", (event) => {
  if (event.detail) /** @type {any} */ (event.target).closest("footer button, #verdict")?.blur();
});
