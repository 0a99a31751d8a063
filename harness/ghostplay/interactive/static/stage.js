// Holds the game in a frame of exactly its recorded size, shrunk to fit the room that the page has for it.
import { answers, byId, pause } from "./connection.js";

const LOOK_MS = 500;
const LOAD_MS = 10_000;

const [room, fitted, holder] = ["room", "fitted", "holder"].map(byId);
let size = [1, 1];
let run = -1;
/** What one page of the game leaves for the next; see `runtime/kernel/stash.js`. @type {{text?: string, url: string}} */
let stash = { url: "" };

export const stage = {
  /** @type {HTMLIFrameElement | null} */
  frame: null,
};

function fit() {
  const [width, height] = size;
  const zoom = Math.min(1, room.clientWidth / width, room.clientHeight / height);
  Object.assign(fitted.style, { width: `${width * zoom}px`, height: `${height * zoom}px` });
  Object.assign(holder.style, { width: `${width}px`, height: `${height}px`, transform: `scale(${zoom})` });
}
new ResizeObserver(fit).observe(room);

// A page that was asked for while the network was away is the browser's error page, which has an origin of its own.
async function mendFrame() {
  const { frame } = stage;
  const hasFailed = () => frame?.isConnected && !frame.contentDocument;
  if (frame && hasFailed() && (await answers()) && hasFailed()) {
    const loaded = new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }));
    frame.src = stash.url;
    await Promise.race([loaded, pause(LOAD_MS)]);
  }
  setTimeout(mendFrame, LOOK_MS);
}
mendFrame();

/** @param {{run: number, url: string, size: number[]} | null} wanted */
export function showStage(wanted) {
  size = wanted?.size ?? size;
  fit();
  if (wanted?.run === run) return;
  stage.frame?.contentDocument?.dispatchEvent(new Event("ghostplay-over"));
  stage.frame?.remove();
  stage.frame = null;
  run = wanted?.run ?? -1;
  if (!wanted) return;
  // This page's URL holds the key, which the game is not to learn.
  const settings = { title: "The game", referrerPolicy: "no-referrer", tabIndex: -1, src: wanted.url };
  stash = { url: wanted.url };
  stage.frame = Object.assign(document.createElement("iframe"), settings, { ghostplayStash: stash });
  holder.prepend(stage.frame);
}
