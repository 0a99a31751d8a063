// alert, confirm and prompt. A person answers them while recording, and the trace answers in a replay.

import { noteNamed, reportSecrets } from "../../input/secrets.js";
import { boot, recording } from "../../kernel/boot.js";
import { clock } from "../../kernel/clock.js";
import { dom } from "../../kernel/dom.js";
import { report, reportOnce } from "../../kernel/link.js";
import { wrap } from "../../kernel/patch.js";
import { persistent } from "../../kernel/persistence.js";
import { freeze } from "../../kernel/phases.js";
import { blocking } from "../../kernel/pump.js";
import { running } from "../time/animations.js";

/** @import { Realm } from "../../kernel/boot.js" */

const shown = persistent("dialogs", { count: 0 });
const answers = boot.readings.filter((entry) => entry.type === "dialog");

/** @param {Realm} realm */
export function installDialogs(realm) {
  for (const key of ["alert", "confirm", "prompt"]) {
    wrap(realm, key, (native) => (...args) => {
      const nth = shown.count++;
      // A browser draws the page behind a dialog, so an animation that is set again afterwards starts anew.
      dom.version++;
      freeze();
      if (running.size) reportOnce("traits", "newly-tamed");
      /** @type {string | undefined} Absent for one that was dismissed. */
      let value = answers.find((entry) => (entry.nth ?? 0) === nth && entry.key === key)?.value;
      if (recording) {
        const answer = blocking(() => native.apply(realm, args));
        value = answer === true ? "" : typeof answer === "string" ? answer : undefined;
        reportSecrets();
        if (value) noteNamed(String(args[0]), value);
        report("events", { frame: clock.frame + 1, type: "dialog", key, nth, value: value?.toWellFormed() });
      }
      if (key !== "alert") return key === "confirm" ? value !== undefined : (value ?? null);
    });
  }
  wrap(realm, "print", () => () => {});
}
