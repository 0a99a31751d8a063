// Sound that is decoded, or rendered offline, in real time.

import { options } from "../../kernel/boot.js";
import { reportOnce } from "../../kernel/link.js";
import { inTurn } from "../../kernel/loads.js";
import { fire, invoke, pin, wrap } from "../../kernel/patch.js";
import { isRecorded, reading } from "../../kernel/readings.js";
import { silencer } from "../../kernel/silence.js";

/** @import { Realm } from "../../kernel/boot.js" */

/**
 * For a sound that cannot be decoded here. A browser built for testing may lack a codec that players have, and a
 * replay is silent anyway.
 * @param {BaseAudioContext} context @param {string} key
 */
function standIn(context, key) {
  if (options.compat) reportOnce("lacks", "a codec for a sound that `decodeAudioData` is given");
  if (!isRecorded(key) || options.compat) return undefined;
  const [duration] = reading(key, () => [0]);
  const silence = context.createBuffer(2, Math.max(1, Math.round(duration * context.sampleRate)), context.sampleRate);
  pin(silence, "duration", duration);
  return silence;
}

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
            // WebKitGTK gets no samples out of some WAV files that end in spare bytes.
            const silence = !buffer.length && standIn(this, key);
            if (silence) reportOnce("traits", "newly-tamed");
            // Decoders pad and resample differently.
            else pin(buffer, "duration", reading(key, () => [buffer.duration])[0]);
            return silence || buffer;
          },
          (error) => {
            const silence = standIn(this, key);
            if (!silence) throw error;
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
