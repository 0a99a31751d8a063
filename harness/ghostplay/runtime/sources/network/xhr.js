// XMLHttpRequest on top of `requests.js`, with the same events in every run.

import { after } from "../../kernel/clock.js";
import { fire, override, pin } from "../../kernel/patch.js";
import { blocking } from "../../kernel/pump.js";
import { FAILURE } from "./api.js";
import { answerOf, network, sendNow } from "./requests.js";

/** @import { Realm } from "../../kernel/boot.js" */

/** @param {globalThis.XMLHttpRequest} native @param {Request} request @param {any} body */
function loadNow(native, request, body) {
  native.open(request.method, request.url, false);
  native.withCredentials = request.credentials === "include";
  // The browser makes a form's boundary anew.
  for (const [name, value] of request.headers) if (!value.includes("boundary=")) native.setRequestHeader(name, value);
  // The one way to get bytes from a synchronous request, though a byte order mark overrules it.
  native.overrideMimeType("text/plain; charset=x-user-defined");
  try {
    blocking(() => native.send(body));
  } catch {
    return FAILURE;
  }
  const { status, statusText, responseURL: url, responseText: text } = native;
  const isDecoded = /[\x80-\uf77f\uf800-\uffff]/.test(text);
  const bytes = isDecoded ? new TextEncoder().encode(text) : Uint8Array.from(text, (letter) => letter.charCodeAt(0));
  const lines = native.getAllResponseHeaders().matchAll(/^([^:]+): (.*)\r\n/gm);
  const headers = new Headers(Array.from(lines, ([, name, value]) => /** @type {[string, string]} */ ([name, value])));
  return answerOf(request, { status, statusText, headers, url }, bytes.buffer);
}

/** @param {Realm} realm */
export function installXhr(realm) {
  const Native = realm.XMLHttpRequest;
  class XMLHttpRequestEventTarget extends EventTarget {}
  class XMLHttpRequestUpload extends XMLHttpRequestEventTarget {}

  class XMLHttpRequest extends XMLHttpRequestEventTarget {
    #readyState = 0;
    #responseType = "";
    #timeout = 0;
    #withCredentials = false;
    #upload = new XMLHttpRequestUpload();
    #method = "GET";
    #url = "";
    #async = true;
    #headers = new Headers();
    #mime = "";
    #answer = FAILURE;
    /** Stands for the request under way. @type {object | null} */
    #pending = null;
    /** @type {unknown} */
    #parsed;

    /** @param {string} method @param {string} url @param {...unknown} rest */
    open(method, url, ...rest) {
      this.#method = method.toUpperCase();
      this.#url = new URL(url, realm.document?.baseURI ?? realm.location.href).href;
      this.#async = rest.length === 0 || Boolean(rest[0]);
      this.#headers = new Headers();
      this.#answer = FAILURE;
      this.#pending = null;
      this.#parsed = undefined;
      this.#enter(1);
    }

    /** @param {string} name @param {string} value */
    setRequestHeader(name, value) {
      this.#headers.append(name, value);
    }

    /** @param {string} mime */
    overrideMimeType(mime) {
      this.#mime = mime;
    }

    /** @param {any} [given] */
    send(given) {
      if (this.#readyState !== 1 || this.#pending)
        throw new DOMException("The object's state must be OPENED.", "InvalidStateError");
      const body = /^(GET|HEAD)$/.test(this.#method) ? null : given;
      const pending = {};
      this.#pending = pending;
      const credentials = this.#withCredentials ? "include" : "same-origin";
      const request = new realm.Request(this.#url, { method: this.#method, headers: this.#headers, body, credentials });
      if (!this.#async) {
        const answer = sendNow(request, (sent) => loadNow(new Native(), sent, body));
        if (answer.status > 0) return this.#receive(answer);
        this.#pending = null;
        this.#readyState = 4;
        throw new DOMException("A network error occurred.", "NetworkError");
      }
      this.#progress("loadstart");
      if (this.#timeout) after(this.#timeout, () => this.#pending === pending && this.#end("timeout"));
      network.send(request).then((answer) => {
        if (this.#pending !== pending) return;
        if (body && answer.status > 0)
          for (const type of ["loadstart", "progress", "load", "loadend"]) fire(this.#upload, type, {}, ProgressEvent);
        this.#receive(answer);
      });
    }

    abort() {
      if (this.#pending) this.#end("abort");
      if (this.#readyState === 4) this.#readyState = 0;
    }

    /** @param {import("./api.js").Answer} answer */
    #receive(answer) {
      if (answer.status <= 0) return this.#end("error");
      const pending = this.#pending;
      this.#answer = answer;
      for (const state of this.#async ? [2, 3] : []) if (this.#pending === pending) this.#enter(state);
      if (this.#pending === pending && this.#async) this.#progress("progress");
      if (this.#pending === pending) this.#end("load");
    }

    /** @param {string} type */
    #end(type) {
      this.#pending = null;
      if (type !== "load") this.#answer = FAILURE;
      this.#enter(4);
      this.#progress(type);
      this.#progress("loadend");
    }

    /** @param {number} state */
    #enter(state) {
      this.#readyState = state;
      fire(this, "readystatechange");
    }

    /** @param {string} type */
    #progress(type) {
      const size = this.#answer.body.byteLength;
      this.dispatchEvent(new ProgressEvent(type, { lengthComputable: size > 0, loaded: size, total: size }));
    }

    get #type() {
      return this.#mime || (this.getResponseHeader("content-type") ?? "");
    }

    get readyState() {
      return this.#readyState;
    }

    get upload() {
      return this.#upload;
    }

    get responseType() {
      return this.#responseType;
    }

    set responseType(value) {
      this.#responseType = value;
    }

    get timeout() {
      return this.#timeout;
    }

    set timeout(value) {
      this.#timeout = value;
    }

    get withCredentials() {
      return this.#withCredentials;
    }

    set withCredentials(value) {
      this.#withCredentials = Boolean(value);
    }

    get status() {
      return Math.max(0, this.#answer.status);
    }

    get statusText() {
      return this.#answer.statusText;
    }

    get responseURL() {
      return this.status ? this.#answer.url || this.#url.split("#")[0] : "";
    }

    get responseText() {
      return new TextDecoder(/charset="?([\w-]+)/i.exec(this.#type)?.[1]).decode(this.#answer.body);
    }

    get responseXML() {
      const isHtml = this.#responseType === "document" && this.#type.includes("html");
      if (this.#readyState !== 4 || !(isHtml || this.#type.includes("xml"))) return null;
      return new DOMParser().parseFromString(this.responseText, isHtml ? "text/html" : "text/xml");
    }

    get response() {
      if (!this.#responseType || this.#responseType === "text") return this.responseText;
      if (this.#readyState !== 4 || !this.status) return null;
      this.#parsed ??= this.#parse();
      return this.#parsed;
    }

    #parse() {
      if (this.#responseType === "arraybuffer") return new realm.Uint8Array(new Uint8Array(this.#answer.body)).buffer;
      if (this.#responseType === "blob") return new realm.Blob([this.#answer.body], { type: this.#type });
      if (this.#responseType === "document") return this.responseXML;
      try {
        return realm.JSON.parse(this.responseText);
      } catch {
        return null;
      }
    }

    /** @param {string} name */
    getResponseHeader(name) {
      return new Headers(this.#answer.headers).get(name);
    }

    getAllResponseHeaders() {
      return this.#answer.headers.map(([name, value]) => `${name}: ${value}\r\n`).join("");
    }
  }

  for (const name of ["mozAnon", "mozSystem"])
    if (name in Native.prototype) override(XMLHttpRequest.prototype, name, () => () => false);
  for (const Class of [XMLHttpRequestEventTarget, XMLHttpRequestUpload, XMLHttpRequest]) pin(realm, Class.name, Class);
}
