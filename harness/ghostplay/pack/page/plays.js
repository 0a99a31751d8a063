// The page that a player comes to after a play. It downloads that play, and offers the earlier ones.
import { openShelf } from "./storing.js";

/** @import { Entry, Part } from "./storing.js" */

const shelf = openShelf(location.href);
/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const remark = /** @type {HTMLTextAreaElement} */ (byId("remark"));

/** `protocol/play.py` has the format. @param {Entry} play */
async function download({ id, header }) {
  /** @type {Part[]} */
  const stored = await shelf("read", id);
  // A tab that is closed may have kept a later part and lost the one before.
  const parts = stored.filter(({ number }, at) => number === at);
  /** @param {Exclude<keyof Part, "number">} list */
  const all = (list) => parts.flatMap((part) => /** @type {unknown[]} */ (part[list]));
  const play = {
    ghostplay_play: 1,
    header,
    browser: navigator.userAgent,
    remark: remark.value.toWellFormed(),
    events: all("events"),
    states: all("states"),
    random_calls: all("random_calls"),
    untamed: all("untamed"),
  };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(play)], { type: "application/json" }));
  link.download = `play-${header.start.replace(/\D/g, "").slice(0, 14)}.json`;
  link.click();
  await shelf("add", { id, added: [], changes: { isSent: true } });
  byId("status").textContent = `Your play has been saved as ${link.download}. Send that file to the game's makers.`;
}

/** @param {Entry} play @param {boolean} isLatest */
function buttonFor(play, isLatest) {
  const button = document.createElement("button");
  const time = new Date(play.header.start).toLocaleString();
  button.textContent = isLatest ? "Save this play again" : `Save your play of ${time}${play.isSent ? " again" : ""}`;
  button.onclick = () => download(play);
  return button;
}

async function show() {
  /** @type {Entry[]} */
  const plays = (await shelf("list")).reverse();
  const latest = plays.find(({ id }) => `#${id}` === location.hash);
  const offered = plays.filter((play) => play === latest || play.isPlayed);
  byId("plays").append(...offered.map((play) => buttonFor(play, play === latest)));
  byId("again").setAttribute("href", `../${(latest ?? plays[0])?.header.entry ?? ""}`);
  if (latest && !latest.isSent) await download(latest);
}

show();
