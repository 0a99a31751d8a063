// What is not tamed is noticed when the page uses it, so that an unrepeatable result can name it.
import { dom } from "../../kernel/dom.js";
import { reportOnce } from "../../kernel/link.js";
import { listen, wrap, wrapConstructor } from "../../kernel/patch.js";

/** @import { OpenRealm } from "../../kernel/boot.js" */

const CONSTRUCTORS = [
  "SharedWorker",
  "RTCPeerConnection",
  "WebTransport",
  "WeakRef",
  "FinalizationRegistry",
  "VideoDecoder",
  "AudioDecoder",
  "ImageDecoder",
  "MediaSource",
  "MediaRecorder",
  "Notification",
  "SpeechRecognition",
  "webkitSpeechRecognition",
  "VideoEncoder",
  "AudioEncoder",
  "ReportingObserver",
];
const METHODS = [
  "CredentialsContainer.get",
  "Document.startViewTransition",
  "GPU.requestAdapter",
  "HTMLCanvasElement.transferControlToOffscreen",
  "HTMLVideoElement.requestVideoFrameCallback",
  "Keyboard.getLayoutMap",
  "LockManager.request",
  "MediaCapabilities.decodingInfo",
  "NavigatorUAData.getHighEntropyValues",
  "OfflineAudioContext.suspend",
  "SpeechSynthesis.pause",
  "Navigator.getBattery",
  "StorageManager.getDirectory",
  "SubtleCrypto.generateKey",
  "WakeLock.request",
  "XRSystem.requestSession",
];

/** @param {OpenRealm} realm */
export function installUntamed(realm) {
  for (const name of CONSTRUCTORS) {
    wrapConstructor(realm, name, (build, args) => {
      reportOnce("untamed", name);
      return build(args);
    });
  }
  /** @param {any} owner @param {string} name @param {string} label */
  const notice = (owner, name, label) =>
    wrap(
      owner,
      name,
      (native) =>
        function (...args) {
          reportOnce("untamed", label);
          return native.apply(this, args);
        },
    );
  for (const path of METHODS) {
    const [owner, name] = path.split(".");
    notice(realm[owner]?.prototype, name, `${path}()`);
  }
  notice(realm.Atomics, "waitAsync", "Atomics.waitAsync()");
  for (const name of ["showOpenFilePicker", "showSaveFilePicker", "showDirectoryPicker"])
    notice(realm, name, `${name}()`);
  if (realm === self) {
    dom.arrivals.push(({ localName }) => {
      if (/^(marquee|object|embed)/.test(localName)) reportOnce("untamed", `the <${localName}> element`);
    });
  }
  listen(realm, ["message"], (event) => {
    if (event.isTrusted && realm.document) reportOnce("untamed", "messages from another origin");
  });
}
