// document.cookie, kept in the page: fresh for each run, and expiring by the virtual clock.
// The server keeps those that the game's server sets, and tells the page the ones that scripts may see.
import { boot } from "../../kernel/boot.js";
import { ask } from "../../kernel/link.js";
import { override } from "../../kernel/patch.js";
import { persistent } from "../../kernel/persistence.js";
import { real } from "../../kernel/real.js";
import { dateNow } from "../time/time.js";

/** @type {Record<string, {value: string, expires?: number}>} */
const jar = persistent(
  "cookies",
  Object.fromEntries(Object.entries(boot.first_cookies).map(([name, value]) => [name, { value }])),
);

/** @param {string} line  As in a Set-Cookie header. */
export function setCookie(line) {
  const [pair, ...attributes] = String(line).split(";");
  const [, name = "", value] = /^(?:([^=]*)=)?(.*)$/s.exec(pair) ?? [];
  /** @param {RegExp} pattern */
  const attribute = (pattern) => attributes.find((text) => pattern.test(text))?.replace(pattern, "");
  const maxAge = attribute(/^\s*max-age\s*=/i);
  const expires = maxAge ? dateNow() + Number(maxAge) * 1000 : real.Date.parse(attribute(/^\s*expires\s*=/i) ?? "");
  jar[name.trim()] = { value: value.trim(), expires: Number.isNaN(expires) ? undefined : expires };
}

function cookieText() {
  return Object.entries(jar)
    .filter(([, { expires }]) => expires === undefined || expires > dateNow())
    .map(([name, { value }]) => (name ? `${name}=${value}` : value))
    .join("; ");
}

export const COOKIE_HEADER = "X-Ghostplay-Cookie";

/** What a request to our server must say in that header, if anything. @param {{credentials?: string}} request */
export function cookiesFor({ credentials }) {
  if (credentials === "omit") return "?";
  return boot.worker || !Object.keys(jar).length ? undefined : encodeURIComponent(cookieText().toWellFormed());
}

/** A navigation has no such header, so the server is told beforehand. @returns {import("../../kernel/boot.js").Steps} */
export function* sendCookies() {
  const body = cookiesFor({});
  // A navigation that is under way already may cut this off.
  if (body !== undefined) yield ask("cookies", { method: "POST", body }).catch(() => {});
}

boot.cookies.forEach(setCookie);

/** @param {any} realm */
export function installCookies(realm) {
  override(
    realm.Document.prototype,
    "cookie",
    () => cookieText,
    () => setCookie,
  );
  delete realm.cookieStore;
}
