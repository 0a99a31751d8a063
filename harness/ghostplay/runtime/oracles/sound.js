// What a player hears: which sound starts and stops in which frame, and how loud, fast and filtered it is meanwhile.
import { defineOracle } from "../kernel/oracles.js";
import { addStep } from "../kernel/phases.js";
import { followContent } from "./sound/content.js";
import { followElements } from "./sound/elements.js";
import { followGraph } from "./sound/graph.js";
import { followSources } from "./sound/sources.js";
import { reportVoices } from "./sound/voices.js";

defineOracle("sound", (realm, reportFact) => {
  if (realm === self) addStep("observe", "oracles", () => reportVoices(reportFact));
  followContent(realm);
  followElements(realm);
  if (!realm.AudioContext) return;
  followGraph(realm);
  followSources(realm);
});
