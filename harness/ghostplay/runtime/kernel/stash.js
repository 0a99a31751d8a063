// Keeps a text in the browser for the next page. A page that is going cannot wait, so all of this is synchronous.
import { real } from "./real.js";

const KEY = "ghostplay";
// Chromium and Firefox hold 5 Mi characters in each area.
const ROOM = 5 * 2 ** 20 - 100;
const PIECE = /^ghostplay (\S+) (\d+)\n/;

/** What the viewer's or a device's page keeps for the game's frame; see `stage.js`. @type {{text?: string, url?: string} | undefined} */
export const hostStash = /** @type {Element & {ghostplayStash?: {}} | null} */ (self.frameElement)?.ghostplayStash;
/** A window's name has no limit, but Chromium forgets what a page calls itself as it reloads. So it is used last. */
export const outerWindow = self.frameElement ? parent : self;

/** @param {string} stamp  Names the page that leaves it. @param {string} text */
export function stash(stamp, text) {
  const label = `${KEY} ${stamp} ${text.length}\n`;
  if (hostStash) {
    hostStash.text = label + text;
    return;
  }
  let rest = text;
  for (const area of [() => real.sessionStorage, real.localStorage]) {
    try {
      area().setItem(KEY, label + rest.slice(0, ROOM));
      rest = rest.slice(ROOM);
    } catch {
      // WebKit holds half as much, unless it is all Latin-1.
    }
    if (!rest) return;
  }
  // Half a surrogate pair survives in a name only as an escape.
  outerWindow.name = real.stringify(label + rest);
}

/** @param {Storage} area */
function takeFrom(area) {
  const piece = area.getItem(KEY);
  area.removeItem(KEY);
  return piece;
}

/** Whether the window's name is a piece of ours, and not the game's. */
export const isNameInUse = () => outerWindow.name.startsWith(`"${KEY} `);
const readName = () => (isNameInUse() ? JSON.parse(outerWindow.name) : null);

/** The text, if all of it is there. It can be taken once. @param {string} stamp  How its stamp begins. */
export function unstash(stamp) {
  const places = hostStash
    ? [() => hostStash.text]
    : [() => takeFrom(real.sessionStorage), () => takeFrom(real.localStorage()), readName];
  let text = "";
  for (const place of places) {
    const piece = place() ?? "";
    const [label, owner, length] = PIECE.exec(piece) ?? [""];
    if (!owner?.startsWith(stamp)) continue;
    text += piece.slice(label.length);
    if (text.length === Number(length)) return text;
  }
  return undefined;
}
