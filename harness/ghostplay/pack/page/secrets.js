// What a play keeps in the player's browser, and sends. The rules that find credentials run only at `import`, so all
// that comes from a server is left out.

/** @import { Batch, TraceEvent } from "../../runtime/protocol.js" */

const SECRET_NAME = /pass|pin\b|secret|token|auth|:unfinished/i;
const SHORTEST = 4;
const TEXTS = /** @type {const} */ (["key", "value", "data", "url", "related"]);
/** @type {Set<string>} */
const known = new Set();

/** @param {TraceEvent} event @returns {TraceEvent[]} */
function withoutAnswers(event) {
  if (event.type === "socket") return [];
  if (event.type !== "response") return [event];
  // As for a file, a replay then asks the game's server.
  const { frame, type, method, url, nth, late } = event;
  return [{ frame, type, method, url, nth, late }];
}

/** @param {Batch} batch @returns {TraceEvent[]} */
export function withoutSecrets({ events = [], secrets = [], named_values: named = [] }) {
  for (const secret of [...secrets, ...named.filter(([name]) => SECRET_NAME.test(name)).map(([, value]) => value)])
    if (secret.length >= SHORTEST) known.add(secret);
  const longestFirst = [...known].sort((one, other) => other.length - one.length);
  return events.flatMap(withoutAnswers).map((event) => {
    for (const name of TEXTS.filter((field) => field !== "key" || event.type === "reading")) {
      let text = Reflect.get(event, name);
      if (typeof text !== "string") continue;
      for (const secret of longestFirst)
        for (const form of [secret, encodeURIComponent(secret)])
          text = text.replaceAll(form, "*".repeat(secret.length));
      Reflect.set(event, name, text);
    }
    return event;
  });
}
