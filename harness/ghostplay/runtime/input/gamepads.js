// Gamepads have no events for their buttons, so they are read between frames and each change is logged.
import { recording } from "../kernel/boot.js";
import { clock, origin } from "../kernel/clock.js";
import { fire, listen, pin, withhold } from "../kernel/patch.js";
import { addStep } from "../kernel/phases.js";
import { isFromPlayer } from "./cause.js";
import { receivers } from "./deliver.js";
import { arrive } from "./gate.js";

/** @import { GamepadEntry } from "../protocol.js" */

/** @type {any[]} */
const pads = [null, null, null, null];
/** What was last logged for each. @type {string[]} */
const logged = [];
const list = () => [...pads];
/** Where the real pads are read. @type {(() => (Gamepad | null)[]) | undefined} */
let source = self.navigator.getGamepads;
/** `getGamepads` as the game left it, perhaps with a wrapper of its own. @type {any[] | undefined} */
let shown;
const lookups = () => [navigator.getGamepads, Navigator.prototype.getGamepads];

function poll() {
  // A script plugs in a pad of its own by replacing `getGamepads` between frames.
  const now = lookups();
  shown ??= now;
  for (const [at, owner] of [navigator, Navigator.prototype].entries()) {
    if (now[at] === shown[at]) continue;
    source = now[at];
    pin(owner, "getGamepads", shown[at]);
  }
  const found = source?.call(navigator) ?? [];
  for (let index = 0; index < pads.length; index++) {
    const pad = found[index];
    if (!pad && !logged[index]) continue;
    const fields = pad && {
      key: pad.id,
      value: pad.mapping,
      values: pad.buttons.map((button) => button.value || Number(button.pressed ?? 0)),
      axes: [...pad.axes],
    };
    const text = fields ? JSON.stringify(fields) : "";
    if (text === logged[index]) continue;
    logged[index] = text;
    arrive({ type: pad ? "gamepad" : "gamepaddisconnected", pointer: index, ...fields });
  }
}

/** @param {GamepadEntry} entry */
function receive({ type, pointer: index = 0, key: id, value: mapping, values = [], axes = [] }) {
  const before = pads[index];
  const buttons = values.map((value) => ({ value, pressed: value > 0.1, touched: value > 0 }));
  pads[index] =
    type === "gamepad" ? { id, index, mapping, buttons, axes, connected: true, timestamp: clock.now - origin } : null;
  if (!before && pads[index]) fire(self, "gamepadconnected", { gamepad: pads[index] });
  if (before && !pads[index]) fire(self, type, { gamepad: { ...before, connected: false } });
}

/** @param {import("../kernel/boot.js").Realm} realm */
export function installGamepads(realm) {
  const types = ["gamepadconnected", "gamepaddisconnected"];
  withhold(realm, types);
  listen(realm, types, (event) => isFromPlayer() && event.stopImmediatePropagation());
  pin(realm.Navigator.prototype, "getGamepads", list);
  receivers.set("gamepad", receive).set("gamepaddisconnected", receive);
  if (realm !== self || !recording) return;
  // Being there already, it stays replaceable whichever way a script redefines it.
  pin(navigator, "getGamepads", list);
  addStep("poll", "gamepads", poll);
  addStep("observe", "gamepads", () => {
    shown = lookups();
  });
}
