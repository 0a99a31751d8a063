// Sound that is decoded, or rendered offline, in real time.

import { options } from "../../kernel/boot.js";
import { reportOnce } from "../../kernel/link.js";
import { inTurn } from "../../kernel/loads.js";
import { fire, invoke, pin, wrap } from "../../kernel/patch.js";
import { isRecorded, reading } from "../../kernel/readings.js";
import { silencer } from "../../kernel/silence.js";

/** @import { Realm } from "../../kernel/boot.js" */

/** @param {Realm} realm */
export function installAudioDecoding(realm) {
  wrap(
    realm.BaseAudioContext?.prototype,
    "decodeAudioData",
    (native) =>
      function (bytes, decoded, failed) {
        const key = `decodeAudioData ${bytes?.byteLength}`;
        const result = inTurn("decodeAudioData()", native.call(this, bytes)).then(
          (/** @type {AudioBuffer} */ buffer) => {
            // Decoders pad and resample differently.
            pin(buffer, "duration", reading(key, () => [buffer.duration])[0]);
            return buffer;
          },
          (error) => {
            if (options.compat) reportOnce("lacks", "a codec for a sound that `decodeAudioData` is given");
            if (!isRecorded(key) || options.compat) throw error;
            // A browser built for testing may lack a codec that players have, and a replay is silent anyway.
            const [duration] = reading(key, () => [0]);
            const silence = this.createBuffer(2, Math.max(1, Math.round(duration * this.sampleRate)), this.sampleRate);
            pin(silence, "duration", duration);
            return silence;
          },
        );
        if (decoded || failed) {
          result.then(
            (buffer) => decoded && invoke(decoded, undefined, buffer),
            (error) => failed && invoke(failed, undefined, error),
          );
        }
        return result;
      },
  );
  const rendering = silencer(["complete", "statechange"]);
  rendering.getAhead(realm.OfflineAudioContext?.prototype);
  wrap(
    realm.OfflineAudioContext?.prototype,
    "startRendering",
    (native) =>
      function () {
        rendering.silence(this);
        const result = inTurn("startRendering()", native.call(this));
        result.then(
          (renderedBuffer) => fire(this, "complete", { renderedBuffer }),
          () => {},
        );
        return result;
      },
  );
}
