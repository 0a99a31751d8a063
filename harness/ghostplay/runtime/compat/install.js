// The page's part of `ghostplay compat`, which compares the rows with each other.
import { options } from "../kernel/boot.js";
import { clock } from "../kernel/clock.js";
import { report } from "../kernel/link.js";
import { addStep } from "../kernel/phases.js";
import { shownTexts, tidied, written } from "../route/texts.js";
import { reportLackingStyles, watchFeatures } from "./features.js";
import { dropControlCharacters, makeTextPlain } from "./plain-text.js";
import { watchSizes } from "./sizes.js";

/** For the page and each iframe. @param {import("../kernel/boot.js").Realm} realm */
export function installCompat(realm) {
  // A proof, too, says why its rows differ.
  if (!options.compat && !options.pictures) return;
  watchFeatures(realm);
  watchSizes(realm);
  if (!options.compat) return;
  if (options.plain_font) makeTextPlain(realm);
  if (realm !== self) return;
  addStep("screenshot", "compat", () => {
    if (options.plain_font) dropControlCharacters();
    for (const text of new Set([...shownTexts(), ...written.texts])) report("shown_texts", [clock.frame, tidied(text)]);
    return reportLackingStyles();
  });
}
