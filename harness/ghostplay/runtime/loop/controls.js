// The recorder's bar. The browser never aims an event at it, so neither game nor trace can meet it: presses on its
// buttons are found by their position, and taken from the game.

import { capture } from "../input/capture.js";
import { boot, options, recording } from "../kernel/boot.js";
import { clock } from "../kernel/clock.js";
import { delivery } from "../kernel/delivery.js";
import { isCutOff } from "../kernel/link.js";
import { persistent } from "../kernel/persistence.js";
import { addStep } from "../kernel/phases.js";
import { mark, stop } from "./record.js";

const BAR = `all: initial; position: fixed; display: flex; gap: 4px; align-items: center; padding: 4px 4px 4px 11px;
  border-radius: 17px; background: #14161ce6; box-shadow: 0 0 0 1px #ffffff2e, 0 2px 10px #0006; color: #fff;
  font: 600 12px/16px system-ui, sans-serif; white-space: nowrap; user-select: none; pointer-events: none`;
const DOT = "width: 9px; height: 9px; margin-right: 2px; border-radius: 50%; background: #ff4d5e";
const BUTTON = "padding: 5px 10px; border-radius: 13px; background: #3a3f4b; text-align: center";
const CORNERS = ["8px 8px auto auto", "auto 8px 8px auto", "auto auto 8px 8px", "8px auto auto 8px"];
const ORIGINS = ["top right", "bottom right", "bottom left", "top left"];
const FLASH_MS = 700;
// The bar is drawn with the browser's own members, before the runtime or the game replaces any.
const attachShadow = self.Element?.prototype.attachShadow;
const showPopover = self.HTMLElement?.prototype.showPopover;
const hidePopover = self.HTMLElement?.prototype.hidePopover;

const shown = persistent("controls", { marks: 0, markedAt: -FLASH_MS, corner: 0 });
/** @type {Map<HTMLElement, () => void>} */
const buttons = new Map();

function markNow() {
  shown.marks++;
  shown.markedAt = clock.now;
  mark();
}

/** Styles are set through the object model, which a page's Content-Security-Policy leaves alone. @param {string} style @param {...(string | Node)} content */
function part(style, ...content) {
  const element = document.createElement("span");
  element.style.cssText = style;
  element.append(...content);
  return element;
}

/** @param {() => void} press @param {string} label @param {string} [key] */
function button(press, label, key) {
  const hint = key && !boot.header.touch ? [part("margin-left: 6px; font-weight: 400; opacity: 0.75", key)] : [];
  const element = part(BUTTON, label, ...hint);
  buttons.set(element, press);
  return element;
}

function statusText() {
  if (isCutOff) return "Waiting to send";
  // A packed copy may have something to offer.
  const notice = boot.home && Reflect.get(self, "__ghostplayNotice");
  if (notice) return String(notice);
  const seconds = Math.floor(clock.now / 1000);
  const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  return `REC ${time}`;
}

/** A device shrinks the game's frame to fit its screen, but a finger must still hit the bar. @param {HTMLElement} bar */
function magnification(bar) {
  const frame = /** @type {HTMLElement | null} */ (self.frameElement);
  if (!frame) return 1;
  const shrunk = frame.getBoundingClientRect().width / frame.offsetWidth || 1;
  return Math.max(1, Math.min(1 / shrunk, (frame.offsetWidth - 16) / bar.offsetWidth));
}

function showBar() {
  const host = document.createElement("ghostplay-controls");
  const status = part("margin-right: 5px; font-variant-numeric: tabular-nums");
  const [marker, stopper] = [button(markNow, "Screenshot", "F8"), button(stop, "Stop", "F9")];
  stopper.style.background = "#c62f3e";
  const mover = button(() => shown.corner++, "Move");
  const bar = part(BAR, part(DOT), status, mover, marker, stopper);
  bar.popover = "manual";
  attachShadow.call(host, { mode: "closed" }).append(bar);
  host.style.setProperty("display", "contents", "important");
  let drawn = "";
  const draw = () => {
    if (!host.isConnected) {
      document.documentElement.append(host);
      showPopover?.call(bar);
      // The other buttons stay where they are when this one's label changes.
      marker.style.minWidth ||= getComputedStyle(marker).width;
    }
    const [text, flashing] = [statusText(), clock.now - shown.markedAt < FLASH_MS];
    const look = String([text, flashing, shown.marks, shown.corner]);
    if (drawn === look) return;
    drawn = look;
    // The top layer is above any z-index, and its last arrival above the game's dialogs and full screen.
    hidePopover?.call(bar);
    showPopover?.call(bar);
    marker.childNodes[0].nodeValue = flashing ? `Marked ${shown.marks}` : "Screenshot";
    status.textContent = text;
    marker.style.background = flashing ? "#1f8a4c" : "#3a3f4b";
    const corner = shown.corner % CORNERS.length;
    [bar.style.inset, bar.style.transformOrigin] = [CORNERS[corner], ORIGINS[corner]];
    bar.style.scale = String(magnification(bar));
  };
  addStep("poll", "recorder's bar", draw);
  // No frame runs while the page waits to end or to reload.
  delivery.watchers.push(() => host.isConnected && draw());
}

/** @param {PointerEvent & Partial<TouchEvent>} event */
function buttonUnder(event) {
  let { clientX: x, clientY: y } = event.changedTouches?.[0] ?? event;
  for (let view = event.view; view && view !== self && view.frameElement; view = view.parent) {
    const { left, top } = view.frameElement.getBoundingClientRect();
    x += left;
    y += top;
  }
  return [...buttons.keys()].find((element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return x >= left && x < right && y >= top && y < bottom;
  });
}

/** Where the last press began, until its last event has come: a button, or null for the game. @type {HTMLElement | null | undefined} */
let pressed;

/** A drag that began on the game stays the game's, wherever it goes. @param {PointerEvent} event */
function takesPointer(event) {
  const { type } = event;
  if (!buttons.size || !/^(pointer|mouse|touch)|click$|capture$|^contextmenu$/.test(type)) return false;
  const under = buttonUnder(event);
  const isFree = event.pointerType === "touch" ? type === "pointerover" && event.isPrimary : !event.buttons;
  if (/^pointer(move|over)$/.test(type) && isFree) pressed = undefined;
  if (type === "pointerdown" && event.isPrimary) pressed = under ?? null;
  const taken = Boolean(pressed === undefined ? under : pressed);
  for (const element of buttons.keys()) element.style.filter = taken && element === under ? "brightness(1.25)" : "";
  if (type === "pointerup" && under && under === pressed) buttons.get(under)?.();
  // What lies under the button must not get the focus, or be followed as a link.
  if (taken && /^mousedown$|click$|^contextmenu$/.test(type)) event.preventDefault();
  return taken;
}

/** @param {KeyboardEvent} event */
function takesKey(event) {
  const press = event.key === "F8" ? markNow : event.key === "F9" ? stop : null;
  if (!press) return false;
  event.preventDefault();
  if (event.type === "keydown" && !event.repeat) press();
  return true;
}

export function installControls() {
  if (options.controls) showBar();
  capture.intercept = (event) => recording && (takesKey(event) || takesPointer(event));
}
