// How the page's elements look. "markup" is quick and says that a frame is surely the same; "elements" is its picture.
import { options } from "../kernel/boot.js";
import { mix } from "../kernel/hash.js";
import { reportDigest } from "../kernel/link.js";
import { defineOracle } from "../kernel/oracles.js";
import { addStep } from "../kernel/phases.js";
import { watchBlobs } from "./elements/addresses.js";
import { changes, watchChanges } from "./elements/changes.js";
import { animationsHash, commandsHash, watchCommands } from "./elements/commands.js";
import { pictureOf } from "./elements/display.js";
import { reportChanges, startFacts } from "./elements/facts.js";
import { forgetStale } from "./elements/looks.js";
import { treeHash, watchHandOvers } from "./elements/markup.js";
import { sheetsHash, watchSheets } from "./elements/sheets.js";

defineOracle("elements", (realm, reportFact) => {
  watchBlobs(realm);
  watchSheets(realm);
  watchCommands(realm);
  watchHandOvers(realm);
  if (realm !== self) return;
  watchChanges();
  if (options.pictures) startFacts(reportFact);
  let picture = 0;
  addStep("observe", "oracles", () => {
    reportDigest("markup", mix(mix(mix(treeHash(), sheetsHash()), animationsHash()), commandsHash()));
    if (options.pictures) {
      const shown = forgetStale() ? pictureOf(document) : undefined;
      picture = shown?.hash ?? picture;
      reportDigest("elements", picture);
      reportChanges(reportFact, shown?.items);
    }
    changes.clear();
  });
});
