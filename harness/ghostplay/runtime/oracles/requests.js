// What the game sends in each frame: calls to an API, beacons, and messages on sockets.

import { boot } from "../kernel/boot.js";
import { noteEffect } from "../kernel/effects.js";
import { defineOracle } from "../kernel/oracles.js";
import { wrap, wrapConstructor } from "../kernel/patch.js";
import { persistent } from "../kernel/persistence.js";
import { addStep } from "../kernel/phases.js";
import { real } from "../kernel/real.js";
import { addressOf, isFile, isListed, mayBeApi } from "../sources/network/addresses.js";
import { network } from "../sources/network/requests.js";
import { withinBudget } from "./data/budget.js";
import { decoded, followBlobs, outline, parsed, plain, portable, tagOf } from "./data/values.js";

/** @import { Realm } from "../kernel/boot.js" */

const DEV_SERVER = /^\/(@vite|@fs|@id|__vite|__webpack|__nextjs|__parcel|sockjs-node|browser-sync|livereload)/;
const FORM = /^[\w.%[\]-]+=[^&\s]*(&[\w.%[\]-]+=[^&\s]*)*$/;
const READ = /^(GET|HEAD)$/;

/** A page sends its last calls as it goes, so the next page tells of them. */
const sent = persistent("sent", { calls: /** @type {[string, unknown][]} */ ([]) });
/** A request's body cannot be read at once, so it is kept as the request is made. @type {WeakMap<object, unknown>} */
const bodies = new WeakMap();
/** The addresses that have answered with a file. The trace has no status for those. */
const files = new Set(
  boot.readings.flatMap((line) => (line.type === "response" && line.status === undefined ? line.url : [])),
);
const recorded = new Set(boot.readings.flatMap((line) => (line.type === "request" ? line.url : [])));

/** A name that comes more than once has a list. @param {Iterable<[string, unknown]>} pairs */
function fieldsOf(pairs) {
  /** @type {Map<string, unknown[]>} */
  const values = new Map();
  for (const [name, value] of pairs) values.set(name, [...(values.get(name) ?? []), plain(value)]);
  return Object.fromEntries(Array.from(values, ([name, all]) => [name, all.length > 1 ? all : all[0]]));
}

/** @param {unknown} given */
function bodyOf(given) {
  if (given === undefined || given === null || given === "") return {};
  if (/^(FormData|URLSearchParams)$/.test(tagOf(given)))
    return { body: outline(fieldsOf(/** @type {FormData} */ (given))), encoding: "form" };
  const content = decoded(given);
  if (typeof content === "object") return { body: content === given ? `[object ${tagOf(given)}]` : content };
  const text = portable(String(content));
  // Base64 ends as a form's empty field does.
  if (FORM.test(text) && /=[^=]/.test(text)) return bodyOf(new URLSearchParams(text));
  return { body: outline(parsed(text)) };
}

/** @param {string} url */
function queryOf(url) {
  const { search, searchParams } = new URL(url);
  return search ? { query: outline(fieldsOf(searchParams)) } : {};
}

/** @param {string} verb @param {string} url @param {unknown} content */
function note(verb, url, content) {
  const subject = `${verb} ${portable(addressOf(url))}`;
  sent.calls.push([subject, content]);
  noteEffect("requests", subject);
}

/** @param {string} method @param {string} url */
function isCall(method, url) {
  const address = url.startsWith("http") ? addressOf(url) : "";
  if (!address || DEV_SERVER.test(address)) return false;
  return !READ.test(method) || isListed(address) || (mayBeApi(method, address) && !files.has(address));
}

function followRequests() {
  // The game's own answer no longer has the header that marks a file.
  wrap(real, "fetch", (native) => (input, init) => {
    /** @type {Promise<Response>} */
    const answer = native(input, init);
    if (tagOf(input) !== "Request" || !READ.test(input.method) || !isCall(input.method, input.url)) return answer;
    return answer.then((response) => {
      if (response.ok && isFile(input.method, [...response.headers])) files.add(addressOf(input.url));
      return response;
    });
  });
  wrap(network, "send", (native) => (/** @type {Request} */ request) => {
    const { method, url } = request;
    if (!isCall(method, url)) return native(request);
    const content = { ...queryOf(url), ...bodyOf(bodies.get(request)) };
    const answer = native(request);
    if (!READ.test(method) || recorded.has(addressOf(url))) note(method, url, content);
    // Only its answer shows whether an address that is new is a file's.
    else answer.then(() => isCall(method, url) && note(method, url, content));
    return answer;
  });
}

/** @param {Realm} realm */
function followBodies(realm) {
  followBlobs(realm);
  wrapConstructor(realm, "Request", (build, args) => {
    const request = build(args);
    bodies.set(request, args[1]?.body ?? bodies.get(args[0]));
    return request;
  });
  wrap(
    realm.Request.prototype,
    "clone",
    (native) =>
      function () {
        const copy = native.call(this);
        bodies.set(copy, bodies.get(this));
        return copy;
      },
  );
}

/** These alone do not go through `network.send`. @param {Realm} realm */
function followSynchronousRequests(realm) {
  const { prototype } = realm.XMLHttpRequest;
  /** @type {WeakMap<object, [string, string]>} */
  const opened = new WeakMap();
  wrap(
    prototype,
    "open",
    (native) =>
      function (method, url, ...rest) {
        if (!rest.length || rest[0]) opened.delete(this);
        else opened.set(this, [method.toUpperCase(), new URL(url, realm.document.baseURI).href]);
        return native.call(this, method, url, ...rest);
      },
  );
  wrap(
    prototype,
    "send",
    (native) =>
      function (body) {
        const [method, url] = opened.get(this) ?? ["", ""];
        if (isCall(method, url)) note(method, url, { ...queryOf(url), ...bodyOf(READ.test(method) ? null : body) });
        return native.call(this, body);
      },
  );
}

/** A dev server's socket never opens, and so is left out. @param {Realm} realm */
function followSockets(realm) {
  /** @param {{url: string}} socket */
  const urlOf = ({ url }) => url.replace(/^ws/, "http");
  for (const name of ["WebSocket", "EventSource"]) {
    wrapConstructor(realm, name, (build, args) => {
      const socket = build(args);
      real.listen.call(socket, "open", () => note("CONNECT", urlOf(socket), queryOf(socket.url)), { once: true });
      return socket;
    });
  }
  wrap(
    realm.WebSocket.prototype,
    "send",
    (native) =>
      function (data) {
        native.call(this, data);
        const content = decoded(data);
        const message = typeof content === "string" ? parsed(portable(content)) : plain(content);
        if (this.readyState === 1) note("WebSocket", urlOf(this), { message: outline(message) });
      },
  );
}

defineOracle("requests", (realm, reportFact) => {
  followBodies(realm);
  followSynchronousRequests(realm);
  followSockets(realm);
  if (realm !== self) return;
  followRequests();
  const reportCall = withinBudget(reportFact);
  addStep("observe", "oracles", () => {
    if (!sent.calls.length) return;
    /** @type {Map<string, unknown[]>} */
    const calls = new Map();
    for (const [subject, content] of sent.calls.splice(0)) calls.set(subject, [...(calls.get(subject) ?? []), content]);
    for (const subject of [...calls.keys()].sort()) reportCall(subject, calls.get(subject) ?? []);
  });
});
