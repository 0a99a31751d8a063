// Tames one realm: the page, one of its iframes, or a worker. A new source of nondeterminism is listed here.
import { dom, watch, watchDetached } from "./core/dom.js";
import { installHandles } from "./core/handles.js";
import { imitate } from "./core/interfaces.js";
import { override, pin, wrap } from "./core/patch.js";
import { ENTRY } from "./input/capture.js";
import { installFields } from "./input/fields.js";
import { installFocus } from "./input/focus.js";
import { installGamepads } from "./input/gamepads.js";
import { installKeyboard } from "./input/keyboard.js";
import { installLocks } from "./input/locks.js";
import { installMouse } from "./input/mouse.js";
import { installScrolling } from "./input/scrolling.js";
import { installSelection } from "./input/selection.js";
import { installSensors } from "./input/sensors.js";
import { shadowRoots } from "./input/targets.js";
import { installTouch } from "./input/touch.js";
import { installWidgets } from "./input/widgets.js";
import { installWindow } from "./input/window.js";
import { installCanvas2d } from "./oracles/canvas2d.js";
import { installErrors } from "./oracles/errors.js";
import { installWebgl } from "./oracles/webgl.js";
import { installAliases } from "./sources/aliases.js";
import { installAnimationControls } from "./sources/animation-controls.js";
import { installAnimations } from "./sources/animations.js";
import { installArithmetic } from "./sources/arithmetic.js";
import { installAudio } from "./sources/audio.js";
import { installAudioDecoding } from "./sources/audio-decoding.js";
import { installAudioParams } from "./sources/audio-params.js";
import { installBackgrounds } from "./sources/backgrounds.js";
import { installCookies } from "./sources/cookies.js";
import { installDatabases } from "./sources/databases.js";
import { installDates } from "./sources/dates.js";
import { installDevice } from "./sources/device.js";
import { installDialogs } from "./sources/dialogs.js";
import { installEntries } from "./sources/entries.js";
import { installFetch } from "./sources/fetch.js";
import { installFonts } from "./sources/fonts.js";
import { adoptDocument, installFrames } from "./sources/frames.js";
import { installHistory } from "./sources/history.js";
import { installImages } from "./sources/images.js";
import { installImports } from "./sources/imports.js";
import { installIntegrity } from "./sources/integrity.js";
import { installLinks } from "./sources/links.js";
import { installLocale } from "./sources/locale.js";
import { installMedia } from "./sources/media-controls.js";
import { installMessages } from "./sources/messages.js";
import { installNavigation } from "./sources/navigation.js";
import { installObservers } from "./sources/observers.js";
import { installPreloads } from "./sources/preloads.js";
import { installPromises } from "./sources/promises.js";
import { installRandom } from "./sources/random.js";
import { installScripts } from "./sources/scripts.js";
import { installServiceWorkers } from "./sources/service-workers.js";
import { installSockets } from "./sources/sockets.js";
import { installStorage } from "./sources/storage.js";
import { installStreams } from "./sources/streams.js";
import { installTime } from "./sources/time.js";
import { installTimers } from "./sources/timers.js";
import { installUntamed } from "./sources/untamed.js";
import { installWorkers } from "./sources/workers.js";
import { installXhr } from "./sources/xhr.js";

/** @typedef {(realm: import("./core/boot.js").Realm) => void} Source */

/** @type {Source[]} */
const EVERYWHERE = [
  installTimers,
  installTime,
  installEntries,
  installDates,
  installLocale,
  installRandom,
  installArithmetic,
  installDevice,
  installPromises,
  installStreams,
  installFetch,
  installXhr,
  installImports,
  installFonts,
  installMessages,
  installWorkers,
  installDatabases,
  installUntamed,
];
/** Listeners hear an event in this order, so input comes before what follows from it. @type {Source[]} */
const IN_WINDOWS = [
  installErrors,
  installHandles,
  installCanvas2d,
  installWebgl,
  installAliases,
  installMouse,
  installTouch,
  installKeyboard,
  installFields,
  installFocus,
  installGamepads,
  installSensors,
  installWindow,
  installSelection,
  installScrolling,
  installWidgets,
  installLocks,
  installNavigation,
  installLinks,
  installHistory,
  installFrames,
  installStorage,
  installCookies,
  installImages,
  installBackgrounds,
  installScripts,
  installIntegrity,
  installPreloads,
  installSockets,
  installAnimations,
  installAnimationControls,
  installObservers,
  installAudio,
  installAudioDecoding,
  installAudioParams,
  installMedia,
  installDialogs,
  installServiceWorkers,
];
/** The interfaces that a source replaces with a class of its own. */
const STAND_INS = [
  "XMLHttpRequestEventTarget",
  "XMLHttpRequestUpload",
  "XMLHttpRequest",
  "WebSocket",
  "EventSource",
  "Storage",
  "ResizeObserver",
  "IntersectionObserver",
  "PerformanceObserver",
];

/** @param {any} realm @param {Source[]} sources */
function install(realm, sources) {
  const natives = new Map(STAND_INS.map((name) => [name, realm[name]]));
  for (const source of sources) source(realm);
  for (const [name, Native] of natives) if (Native && realm[name] !== Native) imitate(realm[name], Native);
}

/** The server rewrites a few members that cannot be replaced, such as `location.reload`, to go through `.__ghostplay`. @param {any} realm */
function offerDetour(realm) {
  override(
    realm.Object.prototype,
    "__ghostplay",
    () =>
      function () {
        return this;
      },
  );
  override(
    realm.Event.prototype,
    "__ghostplay",
    () =>
      function () {
        return { isTrusted: this.isTrusted || ENTRY in this };
      },
  );
}

const closedHosts = new WeakSet();

/** A closed root would hide an event's target from the recorder, so it only looks closed. @param {any} realm */
function followShadows(realm) {
  wrap(
    realm.Element.prototype,
    "attachShadow",
    (native) =>
      function (settings) {
        const root = native.call(this, { ...settings, mode: "open" });
        if (settings.mode === "closed") closedHosts.add(this);
        shadowRoots.set(this, root);
        watch(root);
        return root;
      },
  );
  override(
    realm.Element.prototype,
    "shadowRoot",
    (native) =>
      function () {
        return closedHosts.has(this) ? null : native.call(this);
      },
  );
}

/** @param {any} realm */
export function tame(realm) {
  if (Object.hasOwn(realm, "__ghostplayTame")) return adoptDocument(realm);
  pin(realm, "__ghostplayTame", tame);
  offerDetour(realm);
  install(realm, EVERYWHERE);
  if (!realm.document) return;
  install(realm, IN_WINDOWS);
  dom.roots = dom.roots.filter((root) => root.nodeType !== 9 || /** @type {Document} */ (root).defaultView);
  watch(realm.document);
  followShadows(realm);
  watchDetached(realm);
}
