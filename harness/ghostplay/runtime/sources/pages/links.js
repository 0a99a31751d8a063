// Links and forms. The browser would follow them in its own time, so that is done here instead.
import { recording } from "../../kernel/boot.js";
import { listen, wrap } from "../../kernel/patch.js";
import { real } from "../../kernel/real.js";
import { navigate, standInFor } from "./navigation.js";

/** @import { Realm } from "../../kernel/boot.js" */

/** Run `act` once the game's listeners have had the event, unless one prevented its default. @param {Event} event @param {() => void} act */
function asDefault(event, act) {
  const path = event.composedPath();
  const done = new AbortController();
  /** @param {Event} later */
  const last = (later) => {
    if (later === event && !event.cancelBubble && later.currentTarget !== path.at(-1)) return;
    done.abort();
    if (later === event && !event.defaultPrevented) act();
  };
  for (const node of path) real.listen.call(node, event.type, last, { signal: done.signal });
}

/** The window that a `target` names. Nothing for a new one. @param {Realm} realm @param {string | null} name @returns {Realm | undefined} */
function windowNamed(realm, name) {
  if (!name || name === "_self") return realm;
  if (name === "_top" || name === "_parent")
    return name === "_top" || realm === self ? self : /** @type {Realm} */ (realm.parent);
  return /** @type {any} */ (
    Array.from(realm.document.querySelectorAll("iframe")).find((frame) => frame.name === name)?.contentWindow
  );
}

/** @param {Realm} realm @param {any} link @param {Event} event */
function followLink(realm, link, event) {
  const isDownload = link.hasAttribute("download");
  if (recording && isDownload) return;
  event.preventDefault();
  const view = windowNamed(realm, link.getAttribute("target"));
  if (view && !isDownload) standInFor(view).assign(new URL(link.getAttribute("href"), link.baseURI));
}

/**
 * Send the form as it stands now. By its turn the game may have emptied or removed it, so a copy goes.
 * @param {Realm} realm @param {HTMLFormElement} form @param {HTMLElement | null} submitter @param {() => void} submit
 */
function send(realm, form, submitter, submit) {
  /** @param {string} name */
  const setting = (name) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
  const { document } = realm;
  const url = new URL(setting("action") || document.URL, document.baseURI);
  const view = windowNamed(realm, setting("target"));
  if (!view) return;
  const copy = document.createElement("form");
  for (const name of ["action", "method", "enctype", "target", "accept-charset"]) {
    if (setting(name)) copy.setAttribute(name, String(setting(name)));
  }
  const fields = [...new realm.FormData(form, submitter)];
  copy.addEventListener("formdata", (event) => {
    event.stopPropagation();
    for (const [name, value] of fields) event.formData.append(name, value);
  });
  url.hash = "";
  navigate(view, url, () => {
    copy.hidden = true;
    submit.call(document.documentElement.appendChild(copy));
    if (view !== realm) real.setTimeout(() => copy.remove());
  });
}

/** @param {Realm} realm */
export function installLinks(realm) {
  listen(realm, ["click"], (event) => {
    const link = event
      .composedPath()
      .find((/** @type {any} */ node) => /^(a|area)$/.test(node.localName) && node.hasAttribute("href"));
    if (link) asDefault(event, () => followLink(realm, link, event));
  });
  const { prototype } = realm.HTMLFormElement;
  const { submit } = prototype;
  /** @param {HTMLFormElement} form @param {HTMLElement | null} submitter */
  const closesDialog = (form, submitter) =>
    /^dialog$/i.test(submitter?.getAttribute("formmethod") ?? form.getAttribute("method") ?? "");
  wrap(
    prototype,
    "submit",
    () =>
      function () {
        if (closesDialog(this, null)) submit.call(this);
        else if (this.isConnected) send(realm, this, null, submit);
      },
  );
  listen(realm, ["submit"], (event) => {
    const { target: form, submitter } = event;
    // An event that a script made sends nothing.
    if (!event.isTrusted || closesDialog(form, submitter)) return;
    asDefault(event, () => {
      event.preventDefault();
      if (form.isConnected) send(realm, form, submitter, submit);
    });
  });
}
