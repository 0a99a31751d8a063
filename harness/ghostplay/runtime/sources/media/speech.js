// Speech synthesis. Every machine has one voice, and an utterance lasts as long as its text. Only a recording really speaks.
import { boot, recording } from "../../kernel/boot.js";
import { after } from "../../kernel/clock.js";
import { reportOnce } from "../../kernel/link.js";
import { nextTask } from "../../kernel/loads.js";
import { fire, override, pin, withhold, wrap, wrapConstructor } from "../../kernel/patch.js";

const LETTER_MS = 70;
const EVENTS = ["start", "end", "error", "pause", "resume", "mark", "boundary"];

/** @param {import("../../kernel/boot.js").Realm} realm */
export function installSpeech(realm) {
  if (!realm.SpeechSynthesis) return;
  const { prototype } = realm.SpeechSynthesis;
  const voice = Object.create(realm.SpeechSynthesisVoice.prototype);
  const facts = { name: "Default", voiceURI: "Default", lang: boot.header.locale, default: true, localService: true };
  /** The first is being spoken. @type {SpeechSynthesisUtterance[]} */
  const queue = [];
  /** @type {WeakMap<object, unknown>} */
  const chosen = new WeakMap();
  /** @type {{run: unknown} | undefined} */
  let timer;
  let isKnown = false;

  /** @param {SpeechSynthesisUtterance} utterance @param {string} type @param {object} [fields] */
  const tell = (utterance, type, fields) => void fire(utterance, type, { utterance, charIndex: 0, ...fields });

  function speakFirst() {
    const [utterance] = queue;
    if (!utterance) return;
    nextTask(() => queue[0] === utterance && tell(utterance, "start"));
    timer = after(Math.max(1, (utterance.text.length * LETTER_MS) / Math.max(0.1, utterance.rate)), () => {
      queue.shift();
      speakFirst();
      tell(utterance, "end");
    });
  }

  // A browser, too, looks for its voices only once the page has asked.
  override(realm, "speechSynthesis", (native) => () => {
    const synthesis = native.call(realm);
    if (isKnown) return synthesis;
    isKnown = true;
    reportOnce("traits", "newly-tamed");
    for (const [name, value] of Object.entries(facts)) pin(voice, name, value);
    withhold(synthesis, ["voiceschanged"]);
    nextTask(() => void fire(synthesis, "voiceschanged"));
    return synthesis;
  });
  wrap(prototype, "getVoices", () => () => [voice]);
  override(prototype, "speaking", () => () => queue.length > 0);
  override(prototype, "pending", () => () => queue.length > 1);
  override(
    realm.SpeechSynthesisUtterance.prototype,
    "voice",
    () =>
      function () {
        return chosen.get(this) ?? null;
      },
    () =>
      function (given) {
        chosen.set(this, given);
      },
  );
  wrap(
    prototype,
    "speak",
    (native) =>
      function (utterance) {
        // The browser throws for anything else.
        if (recording || !(utterance instanceof realm.SpeechSynthesisUtterance)) native.call(this, utterance);
        if (queue.push(utterance) === 1) speakFirst();
      },
  );
  wrap(
    prototype,
    "cancel",
    (native) =>
      function () {
        if (recording) native.call(this);
        if (timer) timer.run = null;
        for (const [at, utterance] of queue.splice(0).entries())
          nextTask(() => tell(utterance, "error", { error: at ? "canceled" : "interrupted" }));
      },
  );
  wrapConstructor(realm, "SpeechSynthesisUtterance", (build, args) => {
    const utterance = build(args);
    withhold(utterance, EVENTS);
    return utterance;
  });
}
