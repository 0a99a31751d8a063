// Service workers never run: one would answer from its cache, where the game's files must come from today's build.

import { inTurn } from "../../kernel/loads.js";
import { override, wrap } from "../../kernel/patch.js";
import { real } from "../../kernel/real.js";

/** @import { Realm } from "../../kernel/boot.js" */

/** @param {Realm} realm */
export function installServiceWorkers(realm) {
  const prototype = realm.ServiceWorkerContainer?.prototype;
  /** @template T @param {T} value */
  const answer = (value) => inTurn("a service worker", real.Promise.resolve(value));
  /** @type {object | undefined} */
  let registration;
  /** Some pages reload until they have one. @type {object | null} */
  let controller = null;
  /** @type {(registration: unknown) => void} */
  let becomeReady;
  const ready = new real.Promise((resolve) => {
    becomeReady = resolve;
  });
  wrap(prototype, "register", () => (url, settings) => {
    const scriptURL = new URL(url, realm.location.href).href;
    registration ??= Object.assign(new EventTarget(), {
      scope: new URL(settings?.scope ?? ".", settings?.scope ? realm.location.href : scriptURL).href,
      active: Object.assign(new EventTarget(), { scriptURL, state: "activated", postMessage() {} }),
      installing: null,
      waiting: null,
      update: () => answer(registration),
      unregister: () => answer(true),
    });
    answer(registration).then(becomeReady);
    ready.then(({ active }) => {
      controller = active;
    });
    return answer(registration);
  });
  wrap(prototype, "getRegistration", () => () => answer(registration));
  wrap(prototype, "getRegistrations", () => () => answer(registration ? [registration] : []));
  override(prototype, "controller", () => () => controller);
  override(prototype, "ready", () => () => ready);
}
