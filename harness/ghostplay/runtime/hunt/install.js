// Starts what looks for bugs that nobody recorded.
import { boot, options } from "../kernel/boot.js";
import { installAim } from "./aim.js";
import { installChecks } from "./checks.js";
import { installFaults } from "./faults.js";
import { installFeatures } from "./features.js";
import { installInvariants } from "./invariants.js";
import { installNetworkFaults } from "./network.js";

export function installHunt() {
  installInvariants();
  if (boot.hunt.faults.length) {
    installFaults();
    installNetworkFaults();
    installChecks();
  }
  if (options.hunting) installAim();
  if (options.features) installFeatures();
}
