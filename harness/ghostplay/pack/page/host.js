// Stands in for the server in a packed copy. It runs just before the runtime, and sends nothing anywhere.
import { withoutSecrets } from "./secrets.js";
import { openShelf } from "./storing.js";

/** @import { Batch, Boot } from "../../runtime/protocol.js" */

const PLAY = "ghostplay play";
const script = /** @type {HTMLScriptElement} */ (document.currentScript);
const {
  fetch,
  Response,
  Blob,
  JSON: { parse, stringify },
} = self;
const readBlob = Blob.prototype.text;
const go = location.replace.bind(location);
/** @type {Boot} */
const boot = parse(Reflect.get(self, "__ghostplaySettings"));

/** A reload goes on with the same play, if the runtime has left its own part of that. @param {string} home @returns {Pick<Boot, "id" | "header">} */
function currentPlay(home) {
  const known = parse(sessionStorage.getItem(PLAY + home) ?? "null");
  if (known && sessionStorage.getItem("ghostplay")?.startsWith(`ghostplay ${known.id}-`)) return known;
  const [seed, tail] = crypto.getRandomValues(new Uint32Array(2));
  const header = {
    ...boot.header,
    entry: location.href.slice(location.origin.length + home.length) || "index.html",
    seed,
    start: new Date().toISOString().replace(/\.\d+/, ""),
    viewport: /** @type {[number, number]} */ ([innerWidth || 1, innerHeight || 1]),
    touch: matchMedia("(pointer: coarse)").matches,
  };
  const play = { id: Date.now().toString(36) + tail.toString(36), header };
  sessionStorage.setItem(PLAY + home, stringify(play));
  return play;
}

/** @param {string} text */
const offer = (text) => Object.defineProperty(self, "__ghostplayNotice", { value: text, configurable: true });

/** The runtime's tag comes next, and reads its settings as it runs. */
function giveToRuntime() {
  const { get } = Object.getOwnPropertyDescriptor(Document.prototype, "currentScript") ?? {};
  Object.defineProperty(document, "currentScript", {
    configurable: true,
    get() {
      Reflect.deleteProperty(document, "currentScript");
      const tag = get?.call(document);
      tag.dataset.boot = stringify(boot);
      return tag;
    },
  });
}

function startHost() {
  const home = new URL("..", script.src).pathname;
  const { id, header } = Object.assign(boot, currentPlay(home), { home });
  const shelf = openShelf(script.src);
  shelf("begin", { id, header, isPlayed: false, isSent: false }).then(
    (hasUnsent) => hasUnsent && offer("REC · Stop also offers your earlier play"),
    () => offer("This browser keeps nothing, so the play cannot be saved"),
  );
  /** @param {Batch[]} batches */
  async function keep(batches) {
    const added = batches.map((batch) => {
      const { number, events = [], states = [], random_calls = [], untamed = [] } = batch;
      return { number, events: boot.keep_secrets ? events : withoutSecrets(batch), states, random_calls, untamed };
    });
    const isPlayed = added.some(({ events }) => events.some(({ type }) => /down$|^gamepad$/.test(type)));
    await shelf("add", { id, added, changes: isPlayed ? { isPlayed } : {} });
    if (batches.some(({ errors, failure }) => errors || failure)) offer("The game hit an error. Stop saves your play");
    if (batches.some(({ ended }) => ended)) go(new URL(`plays.html#${id}`, script.src));
  }
  const ours = `${location.origin}/__ghostplay/packed/`;
  /** @param {string} url @param {any} body */
  async function answer(url, body) {
    if (url.endsWith("/batches")) await keep(parse(typeof body === "string" ? body : await readBlob.call(body)));
    return new Response('{"do":"wait"}');
  }
  /** @param {unknown} url @returns {url is string} */
  const isOurs = (url) => typeof url === "string" && url.startsWith(ours);
  self.fetch = (url, init) => (isOurs(url) ? answer(url, init?.body) : fetch(url, init));
  const { sendBeacon } = Navigator.prototype;
  Navigator.prototype.sendBeacon = function (url, body) {
    return isOurs(url) ? Boolean(answer(url, body)) : sendBeacon.call(this, url, body);
  };
  giveToRuntime();
}

script.remove();
Reflect.deleteProperty(self, "__ghostplaySettings");
startHost();
