// Engines differ in the last bits of Math, and in the order in which a sort compares.
import { portableMath } from "../../arithmetic/math.js";
import { portableSort, portableToSorted, portableTypedSort, portableTypedToSorted } from "../../arithmetic/sort.js";
import { boot, options } from "../../kernel/boot.js";
import { pin } from "../../kernel/patch.js";

/** The server turns `x ** y` into a call of this. @param {any} x @param {any} y */
const power = (x, y) => (typeof x === "bigint" || typeof y === "bigint" ? x ** y : portableMath.pow(x, y));

/** @param {import("../../kernel/boot.js").Realm} realm */
export function installArithmetic(realm) {
  if (options.native || boot.header.arithmetic === "native") return;
  Object.assign(realm.Math, portableMath);
  pin(realm, "__ghostplayPow", power);
  const typed = Object.getPrototypeOf(realm.Int8Array.prototype);
  pin(realm.Array.prototype, "sort", portableSort);
  pin(realm.Array.prototype, "toSorted", portableToSorted);
  pin(typed, "sort", portableTypedSort);
  pin(typed, "toSorted", portableTypedToSorted);
}
