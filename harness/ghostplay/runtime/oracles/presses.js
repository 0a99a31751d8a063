// Presses that no player could have made: the target, and what keeps a press from it.
import { onBlocked } from "../input/presses.js";
import { options } from "../kernel/boot.js";
import { defineOracle } from "../kernel/oracles.js";

if (options.presses) {
  defineOracle("presses", (realm, reportFact) => {
    if (realm === self) onBlocked.push(reportFact);
  });
}
