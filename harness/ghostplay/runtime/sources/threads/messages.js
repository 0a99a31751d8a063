// A window's postMessage, and BroadcastChannel.
import { dom } from "../../kernel/dom.js";
import { reportOnce } from "../../kernel/link.js";
import { nextTask } from "../../kernel/loads.js";
import { fire, wrap, wrapConstructor } from "../../kernel/patch.js";
import { copied, transferOf } from "./transfers.js";

/** @import { Realm } from "../../kernel/boot.js" */

/** @type {Set<BroadcastChannel>} */
const channels = new Set();

/** @param {Realm} realm */
function tameBroadcasts(realm) {
  wrapConstructor(realm, "BroadcastChannel", (build, args) => {
    const channel = build(args);
    channels.add(channel);
    if (!realm.document) reportOnce("untamed", "a BroadcastChannel in a worker");
    return channel;
  });
  wrap(
    realm.BroadcastChannel?.prototype,
    "postMessage",
    () =>
      function (data) {
        for (const other of channels) {
          if (other === this || other.name !== this.name) continue;
          const fields = { data: copied(realm, { data, transfer: [] }).data, origin: realm.origin };
          nextTask(() => void (channels.has(other) && fire(other, "message", fields, MessageEvent)));
        }
      },
  );
  wrap(
    realm.BroadcastChannel?.prototype,
    "close",
    (native) =>
      function () {
        channels.delete(this);
        native.call(this);
      },
  );
}

/** The window that is posting. A replaced function cannot ask, so it is found by the page that the call's stack names. @param {any} target */
function sender(target) {
  const others = dom.roots
    .map((root) => /** @type {Document} */ (root).defaultView)
    .filter((view) => view && view !== target);
  if (!others.length) return target;
  const stack =
    String(new Error().stack)
      .split("\n")
      .find((line) => /\/\//.test(line) && !line.includes("/__ghostplay/")) ?? "";
  /** @param {Window} view */
  const runsIt = ({ document }) =>
    stack.includes(`${document.URL.replace(/#.*/, "")}:`) ||
    Array.from(document.scripts).some(({ src }) => src && stack.includes(src));
  return [target, ...others].find(runsIt) ?? (target === self ? others[0] : self);
}

/** @param {Realm} realm */
export function installMessages(realm) {
  tameBroadcasts(realm);
  if (!realm.document) return;
  wrap(realm, "postMessage", () => (data, origin, transfer) => {
    const copy = copied(realm, { data, transfer: transferOf(transfer ?? origin) });
    const fields = { data: copy.data, ports: copy.transfer, origin: self.origin, source: sender(realm) };
    const wanted = typeof origin === "string" ? origin : (origin?.targetOrigin ?? "/");
    if (wanted.length === 1 || new URL(wanted).origin === self.origin)
      nextTask(() => void fire(realm, "message", fields, realm.MessageEvent));
  });
}
