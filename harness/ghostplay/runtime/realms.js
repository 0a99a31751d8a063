// Tames one realm: the page, one of its iframes, or a worker. A new source of nondeterminism is listed here.

import { installCompat } from "./compat/install.js";
import { installCanvas2d } from "./drawing/canvas2d.js";
import { installWebgl } from "./drawing/webgl.js";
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
import { installInspection } from "./inspection/install.js";
import { dom, watch, watchDetached } from "./kernel/dom.js";
import { installErrors } from "./kernel/errors.js";
import { installHandles } from "./kernel/handles.js";
import { imitate } from "./kernel/interfaces.js";
import { installOracles } from "./kernel/oracles.js";
import { override, pin, wrap } from "./kernel/patch.js";
import { installRoute } from "./route/install.js";
import { installAliases } from "./sources/environment/aliases.js";
import { installArithmetic } from "./sources/environment/arithmetic.js";
import { installDevice } from "./sources/environment/device.js";
import { installLocale } from "./sources/environment/locale.js";
import { installPermissions } from "./sources/environment/permissions.js";
import { installRandom } from "./sources/environment/random.js";
import { installUntamed } from "./sources/environment/untamed.js";
import { installContextLoss } from "./sources/graphics/context-loss.js";
import { installFences } from "./sources/graphics/fences.js";
import { installBackgrounds } from "./sources/loading/backgrounds.js";
import { installFonts } from "./sources/loading/fonts.js";
import { installImages } from "./sources/loading/images.js";
import { installImports } from "./sources/loading/imports.js";
import { installIntegrity } from "./sources/loading/integrity.js";
import { installPreloads } from "./sources/loading/preloads.js";
import { installPromises } from "./sources/loading/promises.js";
import { installScripts } from "./sources/loading/scripts.js";
import { installStreams } from "./sources/loading/streams.js";
import { installAudio } from "./sources/media/audio.js";
import { installAnalysers } from "./sources/media/audio-analysers.js";
import { installAudioDecoding } from "./sources/media/audio-decoding.js";
import { installAudioParams } from "./sources/media/audio-params.js";
import { installScriptProcessors } from "./sources/media/audio-processors.js";
import { installWorklets } from "./sources/media/audio-worklets.js";
import { installMedia } from "./sources/media/media-controls.js";
import { installSpeech } from "./sources/media/speech.js";
import { installWorkletScope } from "./sources/media/worklet-scope.js";
import { installFetch } from "./sources/network/fetch.js";
import { installSockets } from "./sources/network/sockets.js";
import { installXhr } from "./sources/network/xhr.js";
import { installDialogs } from "./sources/pages/dialogs.js";
import { adoptDocument, installFrames } from "./sources/pages/frames.js";
import { installHistory } from "./sources/pages/history.js";
import { installLinks } from "./sources/pages/links.js";
import { installMutations } from "./sources/pages/mutations.js";
import { installNavigation } from "./sources/pages/navigation.js";
import { installServiceWorkers } from "./sources/pages/service-workers.js";
import { installCookies } from "./sources/storage/cookies.js";
import { installDatabases } from "./sources/storage/databases.js";
import { installStorage } from "./sources/storage/storage.js";
import { installMessages } from "./sources/threads/messages.js";
import { installPorts } from "./sources/threads/ports.js";
import { installWorkers } from "./sources/threads/workers.js";
import { installAnimationControls } from "./sources/time/animation-controls.js";
import { installAnimations } from "./sources/time/animations.js";
import { installDates } from "./sources/time/dates.js";
import { installEntries } from "./sources/time/entries.js";
import { installFirstStyles } from "./sources/time/first-styles.js";
import { installObservers } from "./sources/time/observers.js";
import { installSvgAnimations } from "./sources/time/svg-animations.js";
import { installTime } from "./sources/time/time.js";
import { installTimers } from "./sources/time/timers.js";

/** @import { OpenRealm, Realm } from "./kernel/boot.js" */

/** @typedef {(realm: Realm) => void} Source */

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
  installPermissions,
  installPromises,
  installStreams,
  installFetch,
  installXhr,
  installImports,
  installFonts,
  installPorts,
  installMessages,
  installWorkers,
  installWorkletScope,
  installDatabases,
  installFences,
  installContextLoss,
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
  installFirstStyles,
  installAnimations,
  installAnimationControls,
  installSvgAnimations,
  installObservers,
  installAudio,
  installAudioDecoding,
  installAudioParams,
  installAnalysers,
  installScriptProcessors,
  installWorklets,
  installSpeech,
  installMedia,
  installDialogs,
  installMutations,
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

/** @param {OpenRealm} realm @param {Source[]} sources */
function install(realm, sources) {
  const natives = new Map(STAND_INS.map((name) => [name, realm[name]]));
  for (const source of sources) source(realm);
  for (const [name, Native] of natives) if (Native && realm[name] !== Native) imitate(realm[name], Native);
}

/** The server rewrites a few members that cannot be replaced, such as `location.reload`, to go through `.__ghostplay`. @param {Realm} realm */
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

/** A closed root would hide an event's target from the recorder, so it only looks closed. @param {Realm} realm */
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

/** @param {Realm} realm */
export function tame(realm) {
  if (Object.hasOwn(realm, "__ghostplayTame")) return adoptDocument(realm);
  pin(realm, "__ghostplayTame", tame);
  offerDetour(realm);
  install(realm, EVERYWHERE);
  if (!realm.document) return installWebgl(realm);
  install(realm, IN_WINDOWS);
  dom.roots = dom.roots.filter((root) => root.nodeType !== 9 || /** @type {Document} */ (root).defaultView);
  watch(realm.document);
  followShadows(realm);
  watchDetached(realm);
  installOracles(realm);
  installCompat(realm);
  installRoute(realm);
  installInspection(realm);
}
