// A page's connection to Ghostplay. The page shows what it is told, and asks for the rest. `interactive/server.py` answers.

const PREFIX = "/__ghostplay/interactive";
const RETRY_MS = 1000;
// A watch is answered within 10 s. On a network that has gone, a request may hang for minutes.
const PATIENCE_MS = 15_000;

/** @param {string} id @returns {any} */
export const byId = (id) => document.getElementById(id);

/** Text is appended, never parsed. @param {string} tag @param {string} className @param {...(string | Node)} content */
export function element(tag, className, ...content) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...content);
  return made;
}

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {string} url @param {RequestInit} [init] */
const ask = (url, init) => fetch(url, { ...init, cache: "no-store", signal: AbortSignal.timeout(PATIENCE_MS) });

/** Whether Ghostplay can be reached now. */
export const answers = () => ask(import.meta.url, { method: "HEAD" }).then(Boolean, () => false);

const joined = fetch(`${PREFIX}/join`, { method: "POST" }).then(async (answer) => `${PREFIX}/${await answer.json()}`);
/** @type {Promise<unknown>} */
let lastAction = joined;

/** Actions arrive in the order in which they were made. @param {import("../../runtime/protocol.js").PageAction} action */
export function act(action) {
  /** @returns {Promise<unknown>} */
  const send = async () =>
    ask(`${await joined}/act`, { method: "POST", body: JSON.stringify(action) }).catch(
      // A stop must not be lost, and does no harm if it arrives twice.
      () => action.do === "stop" && pause(RETRY_MS).then(send),
    );
  lastAction = lastAction.then(send).catch(() => {});
  return lastAction;
}

/** @param {string} reason */
function showGone(reason) {
  byId("gone").textContent = reason;
  byId("gone").hidden = !reason;
}

/** Call each part's handler whenever that part changes. @param {Record<string, (value: any) => void>} handlers */
export async function follow(handlers) {
  const address = await joined;
  addEventListener("pagehide", () => navigator.sendBeacon(`${address}/act`, JSON.stringify({ do: "leave" })));
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  for (let version = 0; ; ) {
    let news;
    try {
      news = await (await ask(`${address}/watch/${version}`)).json();
    } catch {
      const advice = document.body.dataset.mode === "recording" ? " Keep this page open: it holds the play." : "";
      showGone(`Ghostplay does not answer.${advice}`);
      await pause(RETRY_MS);
      // The next watch may have nothing to say for a while.
      if (await answers()) showGone("");
      continue;
    }
    version = news.version;
    for (const [name, handle] of Object.entries(handlers)) if (name in news.parts) handle(news.parts[name]);
    showGone(news.parts.dismissed ?? "");
    if (news.parts.dismissed) return;
  }
}
