// Joins Merge Island to its page: the clock, the canvas, input, sound and saves.

import { FixedClock, realTime } from "../engine/clock.js";
import { announce, canvas, onSize, run } from "../engine/page.js";
import { CanvasRenderer } from "../engine/renderer.js";
import { digest, integer, pack, shape, unpack } from "../engine/snapshot.js";
import { listen } from "./input.js";
import { centre, layOut, slotCentre } from "./layout.js";
import { Island } from "./rules.js";
import { paintScenery } from "./scenery.js";
import { chime } from "./sound.js";
import { paintSprites } from "./sprites.js";
import { Shelf } from "./storage.js";
import { Uploader } from "./sync.js";
import { TEXT_COLOURS, View } from "./view.js";
import { DAMAGED, noticeOf } from "./words.js";

const KEEP_EVERY_MS = 5000;
const UPLOAD_EVERY_MS = 10_000;

/** The link's words are on the canvas, since a font would differ between machines. @param {import("./layout.js").Layout} layout */
function placeLink({ link, stage }) {
  const { x = 0, y = 0, width = 0, height = 0 } = link ?? {};
  const [left, top, across, down] = [x, y, width, height].map((length) => `${length * stage.scale}px`);
  Object.assign(document.querySelector("a")?.style ?? {}, { left, top, width: across, height: down });
}

/** @param {import("../core.js").Core} core */
export function start(core) {
  const { stepMs } = core.config;
  const clock = new FixedClock(realTime, stepMs);
  const island = new Island(core, react);
  const renderer = new CanvasRenderer(canvas, TEXT_COLOURS);
  const view = new View(island, renderer, layOut(innerWidth, innerHeight));
  const shelf = new Shelf(() => localStorage);
  const uploader = new Uploader(shelf);
  const isSave = shape({
    state: island.isState,
    remainder: integer(0, clock.stepMicros - 1),
    playedAt: Number.isFinite,
  });
  /** @type {number | null} The date at which play stopped, while it is stopped. */
  let pausedAt = null;
  let unkept = false;
  let unsent = false;
  let sinceKept = 0;
  let sinceUpload = UPLOAD_EVERY_MS;

  /** @param {import("./words.js").Notice | null} notice */
  function say(notice) {
    if (!notice) return;
    view.say(notice);
    announce(notice.text);
  }

  /** @param {import("./rules.js").Happening} happening */
  function react(happening) {
    view.show(happening);
    say(noticeOf(happening));
    if (!island.state.muted) chime(happening);
    if (happening.type !== "selected" && happening.type !== "refused") unkept = unsent = true;
  }

  const save = () => pack({ state: island.state, remainder: clock.remainder, playedAt: pausedAt ?? Date.now() });

  /**
   * Returns the date up to which the save has been paid.
   * @param {string} text
   * @returns {number}
   */
  function load(text) {
    const { state, remainder, playedAt } = unpack(text, isSave);
    island.state = state;
    clock.remainder = remainder;
    view.reset();
    return playedAt;
  }

  /** The save of a tab that was played later takes the place of this tab's game. */
  function catchUp() {
    if (!shelf.isOvertaken()) return false;
    const found = shelf.resume((text) => {
      const playedAt = load(text);
      if (pausedAt !== null) pausedAt = playedAt;
    });
    if (found === "damaged") say(DAMAGED);
    return found === "loaded";
  }

  function keep() {
    if (unkept || !catchUp()) shelf.keep(save());
    unkept = false;
    sinceKept = 0;
  }

  function upload() {
    uploader.offer(save());
    unsent = false;
    sinceUpload = 0;
  }

  function step() {
    island.step();
    sinceKept += stepMs;
    sinceUpload += stepMs;
  }

  /** Saving waits for a frame's last step, when the state and the clock's remainder belong together. */
  function saveIfDue() {
    if (unkept || sinceKept >= KEEP_EVERY_MS) keep();
    if (unsent && sinceUpload >= UPLOAD_EVERY_MS) upload();
  }

  function pause() {
    if (pausedAt !== null) return;
    pausedAt = Date.now();
    island.letGo();
    keep();
    upload();
  }

  function resume() {
    if (document.hidden) return;
    catchUp();
    if (pausedAt === null) return;
    island.letGo();
    island.payForAbsence(Date.now() - pausedAt);
    pausedAt = null;
  }

  function targets() {
    const { layout } = view;
    /** @param {import("./layout.js").Point} point */
    const inWindow = ({ x, y }) => [x * layout.stage.scale, y * layout.stage.scale];
    return {
      slots: island.state.board.map((_, slot) => inWindow(slotCentre(layout, slot))),
      shop: inWindow(centre(layout.shop)),
      mute: inWindow(centre(layout.mute)),
    };
  }

  const game = {
    state: () => ({ ...island.state, board: [...island.state.board], refused: { ...island.state.refused } }),
    digest: () => digest(island.state),
    save,
    /** @param {string} text */
    load: (text) => void load(text),
    sync: () => uploader.status(),
    targets,
    offer: () => island.offer,
    setMuted: island.setMuted.bind(island),
    select: island.select.bind(island),
    move: island.move.bind(island),
    buy: island.buy.bind(island),
    earn: island.earn.bind(island),
  };
  Object.assign(globalThis, { island: game, game });

  renderer.addSprites(paintSprites());
  onSize((width, height) => {
    view.layout = layOut(width, height);
    renderer.resize(width, height, view.layout.stage);
    renderer.addSprites(paintScenery(view.layout));
    placeLink(view.layout);
  });

  const found = shelf.resume((text) => {
    pausedAt = load(text);
  });
  if (found === "damaged") say(DAMAGED);
  resume();

  listen(island, view);
  document.addEventListener("visibilitychange", () => (document.hidden ? pause() : resume()));
  addEventListener("pagehide", pause);
  addEventListener("pageshow", resume);
  addEventListener("focus", resume);
  run(clock, step, (alpha) => {
    saveIfDue();
    view.draw(alpha);
  });
}
