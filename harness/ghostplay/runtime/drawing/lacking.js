// Canvas settings that this engine lacks, such as `filter`. Asking for one beforehand still finds none.
import { options } from "../kernel/boot.js";
import { hashText } from "../kernel/hash.js";
import { reportOnce } from "../kernel/link.js";
import { noteSetting } from "./calls.js";

const SETTINGS = /^(filter|letterSpacing|wordSpacing|font[A-Z].*|textRendering|direction)$/;
const NO_EFFECT = /^(none|normal|auto|0px|)$/;

/** One without effect is hashed as on the engines that have it, so that they agree. @param {object} context @param {string} name @param {unknown} value */
function note(context, name, value) {
  const isIdle = NO_EFFECT.test(String(value)) || (name === "filter" && !CSS.supports(name, String(value)));
  if (!isIdle) return reportOnce("lacks", `the canvas setting \`${name}\``);
  reportOnce("traits", "newly-tamed");
  noteSetting(context, name, hashText(name), value);
}

/** Such a setting becomes an ordinary member of its context. @param {object | undefined} prototype */
export function watchLackingSettings(prototype) {
  if (!prototype || ("filter" in prototype && !options.compat)) return;
  /** @type {ProxyHandler<object>["set"]} */
  const set = (target, name, first, context) => {
    if (!SETTINGS.test(String(name))) return Reflect.set(target, name, first, context);
    /** @type {unknown} */
    let value;
    /** @param {unknown} given */
    const take = (given) => {
      value = given;
      note(context, String(name), given);
    };
    take(first);
    return Reflect.defineProperty(context, name, { get: () => value, set: take, enumerable: true, configurable: true });
  };
  Object.setPrototypeOf(prototype, new Proxy(Object.create(Object.getPrototypeOf(prototype)), { set }));
}
