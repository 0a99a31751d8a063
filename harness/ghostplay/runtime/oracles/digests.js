// Sends each frame's digests, and at checkpoints all that lies behind them.
import { options } from "../core/boot.js";
import { dom } from "../core/dom.js";
import { hooks } from "../core/hooks.js";
import { tell } from "../core/link.js";
import { clock, observer } from "../loop/clock.js";
import { rulesIn } from "../sources/backgrounds.js";
import { stream } from "../sources/random.js";
import { calls } from "./calls.js";
import { hashText, mix } from "./hash.js";
import { stateDigest, stateNow } from "./state.js";
import { paintedFrames } from "./surfaces.js";
import { textHash, textStart } from "./text.js";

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
  hooks.observe.push(() => {
    tell("states", mix(stateDigest(), stream.draws) >>> 0);
    tell("drawings", mix(calls.hash, textHash()) >>> 0);
    tell("draws", stream.draws >>> 0);
    tell("calls", calls.count);
    if (calls.log) {
      const { state } = stateNow();
      tell("checkpoints", { frame: clock.frame, state, calls: calls.log, text: textStart(), styles: stylesDigest() });
    }
    startFrame();
  });
}
