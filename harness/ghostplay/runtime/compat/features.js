// Reports what the game uses and this engine lacks, and what the game reads that tells browsers apart.
import { dom } from "../kernel/dom.js";
import { reportOnce } from "../kernel/link.js";
import { afterCall, override } from "../kernel/patch.js";
import { real } from "../kernel/real.js";

const IDENTITY = ["userAgent", "userAgentData", "appVersion", "appName", "vendor", "platform", "maxTouchPoints"];
const DECLARATION = /[{;]\s*(?:-\w+-)?([a-z][a-z-]*)\s*:\s*([^;{}!]+)(?=[;}!])/g;
const UNSEEN_STYLES = /select|smooth|touch|tap-|cursor|render|drag|scroll|^src$|^unicode|^font-display$/;
const LONGEST_VALUE = 40;

/** @param {import("../kernel/boot.js").Realm} realm */
export function watchFeatures(realm) {
  for (const Canvas of [realm.HTMLCanvasElement, realm.OffscreenCanvas]) {
    afterCall(Canvas?.prototype, "getContext", (_, [kind], context) => {
      if (!context) reportOnce("lacks", `the canvas context \`${kind}\``);
    });
  }
  for (const Context of [realm.WebGLRenderingContext, realm.WebGL2RenderingContext]) {
    afterCall(Context?.prototype, "getExtension", (_, [name], extension) => {
      if (!extension) reportOnce("lacks", `the WebGL extension \`${name}\``);
    });
    afterCall(
      Context?.prototype,
      "compileShader",
      (/** @type {WebGLRenderingContext} */ gl, /** @type {[WebGLShader]} */ [shader]) => {
        if (gl.getShaderParameter(shader, gl.COMPILE_STATUS)) return;
        reportOnce("lacks", `a way to compile a shader (${gl.getShaderInfoLog(shader)?.split("\n")[0]})`);
      },
    );
  }
  afterCall(realm.HTMLMediaElement.prototype, "canPlayType", (_, [type], answer) => {
    if (!answer) reportOnce("lacks", `a codec for \`${type}\``);
  });
  for (const name of IDENTITY.filter((member) => member in realm.navigator)) {
    override(
      realm.Navigator.prototype,
      name,
      (native) =>
        function () {
          reportOnce("asked", `navigator.${name}`);
          return native.call(this);
        },
    );
  }
}

/** A sheet's rules have lost what the engine does not know, so its text is read. @param {CSSStyleSheet} sheet */
async function textOf({ href, ownerNode }) {
  if (!href?.startsWith(self.origin)) return ownerNode?.textContent ?? "";
  return real.responseText.call(await real.fetch(href));
}

/** A property is lacking if none of its spellings takes any of its values. @param {string} css */
function reportStyles(css) {
  /** @type {Map<string, string | null>} */
  const refused = new Map();
  for (const [whole, name, value] of css.matchAll(DECLARATION)) {
    const isKnown = UNSEEN_STYLES.test(name) || CSS.supports(`(${whole.slice(1)})`);
    const key = `${name} ${/[a-z-]+(?=\()/.exec(value.replace(/-(webkit|moz|ms|o)-/g, "")) ?? ""}`;
    if (isKnown || !refused.has(key))
      refused.set(key, isKnown ? null : `${name}: ${value.trim().slice(0, LONGEST_VALUE)}`);
  }
  for (const words of refused.values()) if (words) reportOnce("lacks", `the CSS \`${words.toWellFormed()}\``);
}

export async function reportLackingStyles() {
  for (const sheet of dom.roots.flatMap((root) => [...root.styleSheets]))
    reportStyles(await textOf(sheet).catch(() => ""));
}
