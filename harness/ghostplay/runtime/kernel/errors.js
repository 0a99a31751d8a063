// Reports uncaught errors and rejections, failed loads, and requests that were blocked.

import { clock } from "./clock.js";
import { clean, describe, fileOf, pathOf } from "./failures.js";
import { report, reportOnce } from "./link.js";
import { listen } from "./patch.js";

const MAX_ERRORS = 100;
const MAX_FAILED_LOADS = 100;
const seen = new Set();
const failed = new Set();

/** @param {"error" | "rejection"} kind @param {any} thrown @param {string} place */
export function reportThrown(kind, thrown, place) {
  const { name, message } = describe(thrown);
  const key = `${kind} ${name} ${message}`;
  if (seen.has(key) || seen.size >= MAX_ERRORS) return;
  seen.add(key);
  // A rejection is reported after the frame that caused it.
  const frame = kind === "error" ? clock.frame + 1 : Math.max(1, clock.frame);
  report("errors", { frame, kind, name, message, stack: clean(thrown?.stack ?? place) });
}

/** @param {unknown} url @param {boolean} [imported]  It was asked for by `import()`. */
export function reportFailedLoad(url, imported = false) {
  const path = pathOf(url);
  if (!path || failed.has(path) || failed.size >= MAX_FAILED_LOADS) return;
  failed.add(path);
  report("failed_loads", { frame: clock.frame + 1, path, imported });
}

/** @param {import("./boot.js").Realm} realm */
export function installErrors(realm) {
  listen(realm, ["error"], (event) => {
    if (event.target === realm)
      reportThrown("error", event.error ?? event.message, `${event.filename}:${event.lineno}`);
    else if (event.isTrusted) reportFailedLoad(fileOf(event.target));
  });
  listen(realm, ["unhandledrejection"], (event) => reportThrown("rejection", event.reason, ""));
  listen(realm, ["securitypolicyviolation"], (event) => {
    // The page's own policy has no such mark.
    if (!event.originalPolicy.includes("__ghostplay_outside")) return;
    event.stopImmediatePropagation();
    if (URL.canParse(event.blockedURI)) reportOnce("blocked", new URL(event.blockedURI).host);
  });
}
