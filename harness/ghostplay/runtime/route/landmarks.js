// Describes what each gesture is aimed at, and looks for that again in another build.
import { boxOf, nodeAt, pathOf } from "../input/targets.js";
import { options } from "../kernel/boot.js";
import { clock } from "../kernel/clock.js";
import { report } from "../kernel/link.js";
import { addStep } from "../kernel/phases.js";
import { findElements, isShown, traitsOf } from "./elements.js";
import { findPatch, patchAt } from "./patches.js";

/** @import { Landmark, Spot } from "../protocol.js" */

/** Where a recorded point is today, and how much its canvas has grown. @param {Spot} spot @param {any} target */
function placed({ point, box }, target) {
  const [was, now] = [box ?? [], (box && target && boxOf(target)) || box || []];
  const stretch = [0, 1].map((axis) => now[axis + 2] / was[axis + 2] || 1);
  const at = point?.map((value, axis) => Math.round((now[axis] ?? 0) + (value - (was[axis] ?? 0)) * stretch[axis]));
  return { at, stretch, page: target?.ownerDocument ?? document };
}

/** @param {Spot} spot */
function describe(spot) {
  const target = nodeAt(spot.target);
  const { at, page } = placed(spot, target);
  const traits = target?.nodeType === 1 && boxOf(target) && isShown(target) ? traitsOf(target) : {};
  report("landmarks", { frame: spot.frame, target: spot.target, traits, patch: at ? patchAt(page, at) : "" });
}

/** @param {Spot} spot @param {Landmark} sought */
function seek(spot, { traits, patch }) {
  const { frame, target } = spot;
  const node = nodeAt(target);
  for (const { element, likeness } of traits.tag ? findElements(traits, node) : []) {
    report("finds", { frame, target, now: element === node ? target : pathOf(element), shift: [0, 0], likeness });
  }
  const { at, stretch, page } = placed(spot, node);
  for (const { x, y, likeness } of at && patch ? findPatch(page, patch, at) : []) {
    const [dx, dy] = [x, y].map((value, axis) => Math.round((value - Number(at?.[axis])) / stretch[axis]));
    if (dx || dy) report("finds", { frame, target, now: target, shift: [dx, dy], likeness });
  }
}

export function installLandmarks() {
  const { spots } = options;
  let next = 0;
  addStep("observe", "route", () => {
    for (; next < spots.length && spots[next].frame <= clock.frame + 1; next++) {
      const spot = spots[next];
      // An earlier page has seen to it.
      if (spot.frame <= clock.frame) continue;
      if (spot.sought) seek(spot, spot.sought);
      else describe(spot);
    }
  });
}
