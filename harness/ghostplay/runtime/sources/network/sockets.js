// WebSocket and EventSource. What comes in is input, logged with its frame; a replay connects to nothing.

import { receivers } from "../../input/deliver.js";
import { arrive } from "../../input/gate.js";
import { reportSecrets } from "../../input/secrets.js";
import { recording } from "../../kernel/boot.js";
import { fire, pin } from "../../kernel/patch.js";
import { persistent } from "../../kernel/persistence.js";
import { addressOf, isBlocked } from "./addresses.js";
import { toBase64, unpack } from "./bodies.js";

/**
 * @import { Realm } from "../../kernel/boot.js"
 * @import { SocketEntry } from "../../protocol.js"
 */

// A dev server's reload in mid-play would spoil the run, so its socket never opens.
const HOT_RELOAD = /^vite-|(\b|_)hmr\b|live-?reload|browser-sync|sockjs-node|^\/ng-cli-ws|^\/esbuild$/;
// This one's socket has a name that games use too.
const HOT_RELOAD_CLIENT = /webpack-dev-server/;
/** How many connections each URL has had. @type {Record<string, number>} */
const counts = persistent("sockets", {});
/** @type {Map<string, (entry: SocketEntry) => void>} */
const connections = new Map();

/** Everything that comes in goes through `receive`, which `chaos` may replace. */
export const sockets = {
  /** @param {SocketEntry} entry */
  receive: (entry) => connections.get(`${entry.url} ${entry.nth ?? 0}`)?.(entry),
};

/**
 * @param {URL} href @param {string[]} protocols @param {(entry: SocketEntry) => void} receive
 * @returns {((key: string, fields?: Partial<SocketEntry>) => void) | null} While recording, logs an event of the real connection.
 */
function connect(href, protocols, receive) {
  if ([href.pathname, ...protocols].some((word) => HOT_RELOAD.test(word))) return null;
  if (HOT_RELOAD_CLIENT.test(String(new Error().stack))) return null;
  const url = addressOf(href.href.replace(/^ws/, "http"));
  isBlocked(url);
  const nth = counts[url] ?? 0;
  counts[url] = nth + 1;
  connections.set(`${url} ${nth}`, receive);
  if (!recording) return null;
  return (key, fields) => {
    reportSecrets();
    arrive({ type: "socket", url, nth, key, ...fields });
  };
}

/** @param {Realm} realm */
function standInWebSocket(realm) {
  const Native = realm.WebSocket;
  return class WebSocket extends EventTarget {
    #url;
    #readyState = 0;
    #binaryType = "blob";
    #protocol = "";
    /** @type {globalThis.WebSocket | undefined} */
    #live;

    /** @param {string} url @param {string | string[]} protocols */
    constructor(url, protocols = []) {
      super();
      const href = new URL(url, realm.location.href);
      this.#url = href.href.replace(/^http/, "ws");
      const note = connect(href, [protocols].flat(), (entry) => this.#receive(entry));
      if (!note) return;
      try {
        this.#live = new Native(this.#url, protocols);
      } catch {
        // Firefox throws for a blocked host, where the others fail later.
        note("error");
        note("close", { status: 1006 });
      }
      const live = this.#live;
      if (!live) return;
      live.binaryType = "arraybuffer";
      live.onopen = () => note("open", { value: live.protocol });
      live.onmessage = ({ data }) => note("message", typeof data === "string" ? { data } : { base64: toBase64(data) });
      live.onerror = () => note("error");
      live.onclose = ({ code, reason }) => note("close", { status: code, value: reason });
    }

    get url() {
      return this.#url;
    }

    get readyState() {
      return this.#readyState;
    }

    get protocol() {
      return this.#protocol;
    }

    get binaryType() {
      return this.#binaryType;
    }

    set binaryType(value) {
      this.#binaryType = value;
    }

    get bufferedAmount() {
      return 0;
    }

    get extensions() {
      return "";
    }

    /** @param {SocketEntry} entry */
    #receive(entry) {
      const { key: type, value = "", status: code } = entry;
      if (type === "open" && this.#readyState === 0) [this.#readyState, this.#protocol] = [1, value];
      if (type === "close" || type === "error") this.#readyState = 3;
      if (type === "close") fire(this, type, { code, reason: value, wasClean: code !== 1006 }, CloseEvent);
      else if (type === "error" || (type === "open" && this.#readyState === 1)) fire(this, type);
      else if (this.#readyState === 1) fire(this, "message", { data: this.#dataOf(entry) }, MessageEvent);
    }

    /** @param {SocketEntry} entry */
    #dataOf(entry) {
      if (entry.base64 === undefined) return entry.data ?? "";
      const bytes = new realm.Uint8Array(new Uint8Array(unpack(entry)));
      return this.#binaryType === "blob" ? new realm.Blob([bytes]) : bytes.buffer;
    }

    /** @param {any} data */
    send(data) {
      if (this.#readyState === 0) throw new DOMException("Still in CONNECTING state.", "InvalidStateError");
      if (this.#live?.readyState === 1) this.#live.send(data);
    }

    /** @param {number} [code] @param {string} [reason] */
    close(code, reason) {
      this.#readyState = Math.max(2, this.#readyState);
      this.#live?.close(code, reason);
    }
  };
}

/** @param {Realm} realm */
function standInEventSource(realm) {
  const Native = realm.EventSource;
  return class EventSource extends EventTarget {
    #url;
    #readyState = 0;
    #withCredentials;
    /** Listens for one type of event on the real connection. @type {(type: string) => void} */
    #forward = () => {};
    #end = () => {};

    /** @param {string} url @param {EventSourceInit} [init] */
    constructor(url, init) {
      super();
      const href = new URL(url, realm.location.href);
      this.#url = href.href;
      this.#withCredentials = Boolean(init?.withCredentials);
      const note = connect(href, [], ({ key: type, data, value: lastEventId = "", status }) => {
        if (this.#readyState === 2) return;
        this.#readyState = status ?? 0;
        fire(this, type, { data, lastEventId }, MessageEvent);
      });
      if (!note) return;
      const live = new Native(url, init);
      /** @param {MessageEvent} event */
      const heard = ({ type, data, lastEventId }) => note(type, { data, value: lastEventId, status: live.readyState });
      this.#forward = (type) => live.addEventListener(type, heard);
      this.#end = () => live.close();
      ["open", "error"].forEach(this.#forward);
    }

    get url() {
      return this.#url;
    }

    get readyState() {
      return this.#readyState;
    }

    get withCredentials() {
      return this.#withCredentials;
    }

    /** @param {string} type @param {EventListenerOrEventListenerObject} listener @param {any} [settings] */
    addEventListener(type, listener, settings) {
      this.#forward(type);
      super.addEventListener(type, listener, settings);
    }

    close() {
      this.#readyState = 2;
      this.#end();
    }
  };
}

/** @param {Realm} realm */
export function installSockets(realm) {
  for (const Class of [standInWebSocket(realm), standInEventSource(realm)]) pin(realm, Class.name, Class);
  receivers.set("socket", (entry) => sockets.receive(entry));
}
