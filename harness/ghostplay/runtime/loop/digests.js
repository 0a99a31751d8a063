// Sends each frame's digests, and at checkpoints all that lies behind them.

import { calls } from "../drawing/calls.js";
import { paintedFrames } from "../drawing/surfaces.js";
import { textHash, textStart } from "../drawing/text.js";
import { options } from "../kernel/boot.js";
import { clock, observer } from "../kernel/clock.js";
import { dom } from "../kernel/dom.js";
import { hashText, mix } from "../kernel/hash.js";
import { report } from "../kernel/link.js";
import { addStep } from "../kernel/phases.js";
import { stream } from "../sources/environment/random.js";
import { rulesIn } from "../sources/loading/backgrounds.js";
import { stateDigest, stateNow } from "../state/expression.js";

const checkpoints = new Set(options.checkpoints);

/** Where the run stands, for a pause. */
export function snapshot() {
  observer.reading = true;
  const found = { frame: clock.frame, ...stateNow(), painted: paintedFrames() };
  observer.reading = false;
  return found;
}

/** It tells a change of the game's CSS from a change of the machine's fonts. */
function stylesDigest() {
  const styles = dom.roots.flatMap((root) => [
    rulesIn(root),
    ...Array.from(root.querySelectorAll("[style]"), (element) => element.getAttribute("style")),
  ]);
  return hashText(styles.join(" ").replaceAll(location.host, "")) >>> 0;
}

function startFrame() {
  calls.hash = calls.count = 0;
  calls.log = checkpoints.has(clock.frame + 1) ? [] : null;
}

export function installDigests() {
  startFrame();
  addStep("observe", "digests", () => {
    report("states", mix(stateDigest(), stream.calls) >>> 0);
    report("drawings", mix(calls.hash, textHash()) >>> 0);
    report("random_calls", stream.calls >>> 0);
    report("calls", calls.count);
    if (calls.log) {
      const { state } = stateNow();
      report("checkpoints", { frame: clock.frame, state, calls: calls.log, text: textStart(), styles: stylesDigest() });
    }
    startFrame();
  });
}
