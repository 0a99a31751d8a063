// Lets each file in `oracles/` report facts about a run. Its namesake in `compare/oracles/` holds them to the golden's.
import { options, recording } from "./boot.js";
import { clock, observer } from "./clock.js";
import { report, reportOnce } from "./link.js";

/**
 * @import { Realm } from "./boot.js"
 * @typedef {(subject: string, value?: string) => void} ReportFact  Notes something of the frame that is running.
 * @typedef {(realm: Realm, reportFact: ReportFact) => void} Install
 */

/** @type {Map<string, Install>} */
const oracles = new Map();

/** @param {string} name  That of the oracle's two files. @param {Install} install  Called for the page and each iframe. */
export function defineOracle(name, install) {
  oracles.set(name, install);
}

/** Call this once the realm's sources are tamed, so that an oracle sees what the game asks of them. @param {Realm} realm */
export function installOracles(realm) {
  // Goldens come from plain replays, so neither a player nor a hunt pays for this.
  if (recording || options.hunting) return;
  for (const oracle of [...oracles.keys()].sort()) {
    reportOnce("oracles", oracle);
    oracles.get(oracle)?.(realm, (subject, value = "") => {
      const frame = observer.reading ? clock.frame : clock.frame + 1;
      report("facts", { oracle, frame, subject: subject.toWellFormed(), value: value.toWellFormed() });
    });
  }
}
