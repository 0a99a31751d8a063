// A game may set what it has read from a 2D context, so every engine gives its settings back as Chromium does.
import { keptStyle } from "../kernel/handles.js";
import { reportOnce } from "../kernel/link.js";
import { override } from "../kernel/patch.js";

const ONE_WORD = /^-?[a-z_\P{ASCII}][-\w\P{ASCII}]*$/iu;
const GENERIC = /^(serif|sans-serif|monospace|cursive|fantasy|system-ui)$/i;
const { fround } = Math;

/** Only a family whose name is not one word is in quotes. @param {string} font */
const respelled = (font) =>
  font.replace(/(?<=px |, )(?:"([^"\\]*)"|([^",]+))(?=, |$)/g, (family, quoted, bare) => {
    const name = quoted ?? bare;
    return !ONE_WORD.test(name) ? `"${name}"` : GENERIC.test(name) ? family : name;
  });

/** Firefox rounds it to single precision. @param {number} alpha @param {object} context */
function unrounded(alpha, context) {
  const written = Number(keptStyle(context, "globalAlpha"));
  return fround(written) === alpha ? written : alpha;
}

/** @type {Record<string, (value: any, context: object) => unknown>} */
const READINGS = {
  font: respelled,
  globalAlpha: unrounded,
  lineDashOffset: fround,
  lineWidth: fround,
  miterLimit: fround,
};

/** @param {object | undefined} prototype */
export function readSettingsAlike(prototype) {
  for (const [name, evened] of Object.entries(READINGS)) {
    override(
      prototype,
      name,
      (native) =>
        function () {
          const own = native.call(this);
          const value = evened(own, this);
          if (value !== own) reportOnce("traits", "newly-tamed");
          return value;
        },
    );
  }
}
