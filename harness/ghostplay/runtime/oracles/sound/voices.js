// Turns what is audible in each frame into facts: a start, a change or a stop. `compare/oracles/sound.py` reads them.
import { noteEffect, stackNow } from "../../kernel/effects.js";
import { real } from "../../kernel/real.js";

/**
 * @import { ReportFact } from "../../kernel/oracles.js"
 * @import { Content } from "./content.js"
 * @typedef {Record<string, number | string>} Qualities  Such as volume, rate and pan. A missing one is 0.
 * @typedef {object} Hearing  One voice in one frame.
 * @property {Content | null} [content]  Missing while it makes no sound.
 * @property {Qualities} qualities
 * @property {number} [position]  Seconds into the content.
 * @property {boolean} [hasJumped]
 * @property {"cut" | "ran out"} [end]  The voice is over. When it runs out follows from its start, and is not reported.
 * @typedef {{last: number | string, frames: number, sum: number, unreported: number}} Track
 *   One quality. It has changed in each of the last `frames`, and `sum` adds up the `unreported` values.
 * @typedef {{hear: () => Hearing, content: Content | null, slot: number, tracks: Map<string, Track>, stack: string}} Voice
 *   It has a `content` while it is audible. Its `slot` tells it from others that play the same.
 */

/** About -54 dB. A fade that cannot reach zero usually ends below it. */
const FAINTEST = 1 / 512;
// A quality that changes in every frame is reported as its mean over this many.
const MEAN_FRAMES = 12;
// Parameters are 32-bit floats, so equal products differ by less than this part.
const NOISE = 1e-5;

/** By the node or element that plays. @type {Map<object, Voice>} */
const voices = new Map();

/** @param {object} player @param {() => Hearing} hear  Called at the end of each frame, until it tells of an end. */
export function addVoice(player, hear) {
  if (!voices.has(player)) voices.set(player, { hear, content: null, slot: 0, tracks: new Map(), stack: stackNow() });
}

/** @param {number | string} value */
const rounded = (value) => (typeof value === "string" ? value : +value.toPrecision(3));

/** @param {number | string} a @param {number | string} b */
const isSame = (a, b) => a === b || Math.abs(Number(a) - Number(b)) <= NOISE * Math.abs(Number(a));

/** @param {string} name @param {Track} track @param {Qualities} news */
function takeMean(name, track, news) {
  if (track.unreported) news[`mean ${name}`] = rounded(track.sum / track.unreported);
  track.sum = track.unreported = 0;
}

/** @param {string} name @param {Track} track @param {number | string} value @param {Qualities} news */
function follow(name, track, value, news) {
  if (isSame(track.last, value)) {
    if (track.frames > 1) {
      takeMean(name, track, news);
      news[name] = rounded(value);
    }
    track.frames = 0;
    return;
  }
  track.last = value;
  if (typeof value === "string" || ++track.frames === 1) {
    news[name] = rounded(value);
    return;
  }
  track.sum += value;
  if (++track.unreported === MEAN_FRAMES) takeMean(name, track, news);
}

/** @param {Voice} voice @param {Qualities} qualities @returns {Qualities} What is to be reported of them. */
function changes({ tracks }, qualities) {
  /** @type {Qualities} */
  const news = {};
  for (const name of Object.keys(qualities))
    if (!tracks.has(name)) tracks.set(name, { last: 0, frames: 0, sum: 0, unreported: 0 });
  for (const [name, track] of tracks) follow(name, track, qualities[name] ?? 0, news);
  return news;
}

/** @param {Voice} voice @param {"start" | "change" | "stop"} event @param {Qualities} news @param {ReportFact} reportFact */
function tell({ content, slot, stack }, event, news, reportFact) {
  if (!content || (event === "change" && !Object.keys(news).length)) return;
  reportFact(content.name, real.stringify([event, content.id, slot, news]));
  noteEffect("sound", content.name, stack);
}

/** @param {Voice} voice @param {Content} content @param {Hearing} hearing @param {ReportFact} reportFact */
function open(voice, content, { qualities, position }, reportFact) {
  const taken = new Set();
  for (const other of voices.values()) if (other.content?.id === content.id) taken.add(other.slot);
  Object.assign(voice, { content, slot: 0 });
  while (taken.has(voice.slot)) voice.slot++;
  const news = changes(voice, qualities);
  for (const track of voice.tracks.values()) track.frames = 0;
  if (position) news.position = +position.toFixed(3);
  tell(voice, "start", news, reportFact);
}

/** @param {Voice} voice @param {boolean} isCut @param {ReportFact} reportFact */
function close(voice, isCut, reportFact) {
  /** @type {Qualities} */
  const news = {};
  for (const [name, track] of voice.tracks) takeMean(name, track, news);
  tell(voice, isCut ? "stop" : "change", news, reportFact);
  voice.content = null;
  voice.tracks.clear();
}

/** @param {ReportFact} reportFact */
export function reportVoices(reportFact) {
  if (!voices.size) return;
  for (const [player, voice] of voices) {
    const hearing = voice.hear();
    const { content, qualities, hasJumped, end } = hearing;
    const heard = Number(qualities.volume) >= FAINTEST ? content : null;
    if (voice.content && (heard?.id !== voice.content.id || hasJumped)) close(voice, end !== "ran out", reportFact);
    if (voice.content) tell(voice, "change", changes(voice, qualities), reportFact);
    else if (heard) open(voice, heard, hearing, reportFact);
    if (!end) continue;
    close(voice, end === "cut", reportFact);
    voices.delete(player);
  }
}
