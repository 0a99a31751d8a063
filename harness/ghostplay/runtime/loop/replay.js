// Replays the trace.
import { deliver } from "../input/deliver.js";
import { clock } from "../kernel/clock.js";
import { ask } from "../kernel/link.js";
import { persistent } from "../kernel/persistence.js";
import { finish } from "../sources/pages/navigation.js";
import { obey } from "./commands.js";
import { takeOver } from "./takeover.js";

/**
 * @import { Steps } from "../kernel/boot.js"
 * @import { TraceEvent } from "../protocol.js"
 */

const place = persistent("replay", { event: 0 });

/** Start fetching the trace while the page loads; the steps run once it has. @returns {Steps} */
export function replay() {
  // Earlier pages have used these.
  const skipped = place.event;
  /** @type {TraceEvent[]} */
  let events = [];
  const fetched = ask(`events?from=${skipped}`).then((list) => {
    events = list;
  });
  const isDue = () => events[place.event - skipped]?.frame === clock.frame + 1;
  /** @returns {Steps} */
  function* deliverDue() {
    while (isDue()) yield* deliver(events[place.event++ - skipped]);
  }
  return (function* () {
    yield fetched;
    const last = yield* obey(() => (isDue() ? deliverDue() : undefined));
    if (last.do === "take over") takeOver(last.events);
    else finish();
  })();
}
