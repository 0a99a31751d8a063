// fetch and sendBeacon.
import { override, pin, wrap } from "../../kernel/patch.js";
import { real } from "../../kernel/real.js";
import { streamOf } from "../loading/promises.js";
import { network } from "./requests.js";

/** @import { Realm } from "../../kernel/boot.js" */

const BODILESS = [204, 205, 304];
/** @type {WeakMap<Response, {answer: import("./api.js").Answer, request: Request, stream?: ReadableStream}>} */
const origins = new WeakMap();

/** @param {Realm} realm @param {import("./api.js").Answer} answer @param {Request} request */
function responseOf(realm, answer, request) {
  const { status, statusText, headers, url, body } = answer;
  const response = status
    ? new realm.Response(BODILESS.includes(status) ? null : body, { status, statusText, headers })
    : realm.Response.error();
  pin(response, "url", status ? url || request.url.split("#")[0] : "");
  pin(response, "redirected", Boolean(status && url));
  const isForeign = response.url.startsWith("http") && !response.url.startsWith(`${self.origin}/`);
  pin(response, "type", status ? (isForeign ? "cors" : "basic") : "opaque");
  origins.set(response, { answer, request });
  return response;
}

/** @param {Realm} realm */
export function installFetch(realm) {
  wrap(
    realm,
    "fetch",
    () => (input, init) =>
      new real.Promise((resolve, reject) => {
        const asked = new realm.Request(input, init);
        const { signal } = asked;
        signal.throwIfAborted();
        signal.addEventListener("abort", () => reject(signal.reason));
        // The real request runs to its end, so that the server sees the same in every run.
        const request = new realm.Request(asked, { signal: null });
        network.send(request).then((answer) => {
          if (answer.status < 0) reject(new realm.TypeError("Failed to fetch"));
          else resolve(responseOf(realm, answer, request));
        });
      }),
  );
  const { prototype } = realm.Response;
  // Engines cut a body into different chunks, at moments of their own.
  override(
    prototype,
    "body",
    (native) =>
      function () {
        const origin = origins.get(this);
        if (!origin || !native.call(this)) return native.call(this);
        origin.stream ??= streamOf(realm, () => origin.answer.body.slice(0));
        return origin.stream;
      },
  );
  wrap(
    prototype,
    "clone",
    (native) =>
      function () {
        const origin = origins.get(this);
        return origin && !this.bodyUsed ? responseOf(realm, origin.answer, origin.request) : native.call(this);
      },
  );
  const { fetch } = realm;
  wrap(realm.Navigator?.prototype, "sendBeacon", () => (url, body) => {
    fetch(url, { method: "POST", body, keepalive: true }).catch(() => {});
    return true;
  });
}
