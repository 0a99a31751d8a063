// Playwright's WebKit adds a <style> for each screenshot, and removes it again. The game's observers must not hear of it.
import { wrapConstructor } from "../../kernel/patch.js";

/** @param {MutationRecord} record */
function isPlaywrights({ target, addedNodes, removedNodes }) {
  const node = target.nodeName === "HEAD" ? (addedNodes[0] ?? removedNodes[0]) : undefined;
  return node?.nodeName === "STYLE" && !node.isConnected && node.textContent === "body {}";
}

/** @param {import("../../kernel/boot.js").Realm} realm */
export function installMutations(realm) {
  wrapConstructor(realm, "MutationObserver", (build, [callback]) => {
    if (typeof callback !== "function") return build([callback]);
    /** @type {MutationCallback} */
    const heard = (records, observer) => {
      const own = records.filter((record) => !isPlaywrights(record));
      if (own.length) callback.call(observer, own, observer);
    };
    // A node gets its prototype from the realm that first asks for it.
    return build([realm.Function.prototype.call.bind(heard, null)]);
  });
}
