// What needs a person's consent. A trace holds neither the answer nor what a device then gives, so every run refuses.
import { reportOnce } from "../../kernel/link.js";
import { inTurn, soon } from "../../kernel/loads.js";
import { invoke, override, wrap } from "../../kernel/patch.js";
import { real } from "../../kernel/real.js";

/** @type {Record<string, string[]>} */
const REFUSED = {
  Clipboard: ["read", "readText"],
  MediaDevices: ["getDisplayMedia", "getUserMedia"],
  Navigator: ["requestMIDIAccess", "share"],
};
const DENIED = "Permission denied";

/** @param {object | undefined} owner @param {string} name @param {(...args: any[]) => unknown} answer */
function answerWith(owner, name, answer) {
  wrap(owner, name, () => (...args) => {
    reportOnce("traits", "newly-tamed");
    return answer(...args);
  });
}

/** @param {import("../../kernel/boot.js").OpenRealm} realm */
export function installPermissions(realm) {
  for (const [kind, names] of Object.entries(REFUSED)) {
    for (const name of names) {
      // `replay/faults.py` knows a refusal by these words.
      const refuse = () => inTurn(name, real.Promise.reject(new realm.DOMException(DENIED, "NotAllowedError")));
      answerWith(realm[kind]?.prototype, name, refuse);
    }
  }
  answerWith(realm.MediaDevices?.prototype, "enumerateDevices", () => inTurn("devices", real.Promise.resolve([])));
  override(realm.Notification, "permission", () => () => "denied");
  answerWith(realm.Notification, "requestPermission", (answered) => {
    if (answered) soon(() => void invoke(answered, undefined, "denied"));
    return inTurn("requestPermission", real.Promise.resolve("denied"));
  });
  let watches = 0;
  for (const name of ["getCurrentPosition", "watchPosition"]) {
    answerWith(realm.Geolocation?.prototype, name, (_, failed) => {
      const members = { code: { value: 1 }, message: { value: DENIED } };
      const error = Object.create(realm.GeolocationPositionError.prototype, members);
      if (failed) soon(() => void invoke(failed, undefined, error));
      return name === "watchPosition" ? ++watches : undefined;
    });
  }
}
