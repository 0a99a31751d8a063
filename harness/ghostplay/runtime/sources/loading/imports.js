// Dynamic imports. A module runs as soon as it has loaded, so it begins loading only in its turn.

import { reportFailedLoad } from "../../kernel/errors.js";
import { hasLoaded } from "../../kernel/failures.js";
import { loads, soon, waitFor } from "../../kernel/loads.js";
import { pin } from "../../kernel/patch.js";
import { NEXT_TASK } from "../../kernel/pump.js";
import { real } from "../../kernel/real.js";

/** Real time after which a module that has all its files, and has not ended, is taken to be awaiting something. */
const TIMEOUT_MS = 250;

const bePatient = () => new real.Promise((resolve) => real.setTimeout(resolve, TIMEOUT_MS));

/** The URL that an import means, by the script that its stack names. @param {unknown} specifier @param {Error} call */
function resolved(specifier, call) {
  const scripts = Array.from(String(call.stack).matchAll(/(https?:\/\/\S+?):\d+:\d+/g), (found) => found[1]);
  const importer = scripts.find((url) => !url.includes("/__ghostplay/")) ?? location.href;
  return /^\.{0,2}\//.test(String(specifier)) ? new URL(String(specifier), importer).href : String(specifier);
}

/**
 * The server turns `import(...)` into a call of this.
 * @param {(...args: unknown[]) => Promise<unknown>} start @param {...unknown} args
 */
function importInTurn(start, ...args) {
  const call = new Error();
  return new real.Promise((resolve, reject) => {
    /** Every engine names the module or the import when a file does not come. @param {any} error */
    const fail = (error) => {
      if (error?.name === "TypeError" && /module|import|integrity/i.test(error.message))
        reportFailedLoad(resolved(args[0], call), true);
      reject(error);
    };
    soon(function* () {
      // A module may await the game's loads, timers or input, which come only once this wait is over. Nothing else
      // runs meanwhile, so a call that starts any of them shows that the module has arrived.
      let isWaiting = true;
      const arrived = new real.Promise((stop) => {
        loads.onActivity = () => stop(undefined);
        start(...args)
          .then(resolve, fail)
          .then(stop);
        bePatient().then(async () => {
          if (isWaiting && (await hasLoaded(resolved(args[0], call)))) bePatient().then(stop);
        });
      });
      yield* waitFor(`import(${args[0]})`, arrived);
      isWaiting = false;
      loads.onActivity = null;
      yield NEXT_TASK;
    });
  });
}

/** @param {import("../../kernel/boot.js").Realm} realm */
export function installImports(realm) {
  pin(realm, "__ghostplayImport", importInTurn);
}
