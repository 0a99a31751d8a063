// What the config's `[network]` says of a URL, and how the trace names it.
import { boot } from "../../kernel/boot.js";
import { fromHome } from "../../kernel/endpoint.js";
import { reportOnce } from "../../kernel/link.js";

/** @param {string[]} sources */
function matcher(sources) {
  const patterns = sources.map((source) => new RegExp(source));
  return (/** @type {string} */ text) => patterns.some((pattern) => pattern.test(text));
}

const isAllowed = matcher(boot.network.allow);
/** Whether the config asks to record an address. */
export const isListed = matcher(boot.network.record);
const isLive = matcher(boot.network.live);
const ownHost = URL.canParse(self.origin) ? new URL(self.origin).host : "";
const FILE_TYPE = /^(image|audio|video|font)\/|javascript|wasm|css|html/;

/** A URL as the trace names it. The query is left out, since keys and tokens travel there. @param {string} href */
export function addressOf(href) {
  const { host, protocol, pathname } = new URL(href);
  return host === ownHost ? fromHome(pathname) : `${protocol}//${host}${pathname}`;
}

/** @param {string} address */
export const isOwn = (address) => address[0] === "/";

/** Reports an outside host that the config does not allow. @param {string} address */
export function isBlocked(address) {
  if (isOwn(address)) return false;
  const { host } = new URL(address);
  if (!isAllowed(host)) reportOnce("blocked", host);
  return !isAllowed(host);
}

/** Whether a request's answer may belong in the trace. A name with a suffix is a file's. @param {string} method @param {string} address */
export function mayBeApi(method, address) {
  if (isLive(address)) return false;
  return isListed(address) || !/^(GET|HEAD)$/.test(method) || /\/api\/|\/[^/.]*$|\.(php|aspx?|jsp|cgi)$/.test(address);
}

/** Whether an answer is a file, whatever its name. @param {string} method @param {[string, string][]} headers */
export function isFile(method, headers) {
  return headers.some(
    ([name, value]) =>
      name === "last-modified" || (name === "content-type" && method === "GET" && FILE_TYPE.test(value)),
  );
}
