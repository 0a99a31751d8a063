// Takes fonts out of the picture. Elements all get one font, and text on a canvas becomes a bar in its place and colour.
import { noteCall } from "../drawing/calls.js";
import { options } from "../kernel/boot.js";
import { adoptedSheets, dom } from "../kernel/dom.js";
import { override, wrap, wrapConstructor } from "../kernel/patch.js";

// Some engines round letters and lines to whole pixels, so all are made to. They also break lines at other places,
// and make up small capitals in other sizes.
// Each engine also has a look of its own for controls, and for what an outside host was not allowed to send.
// A layer yields to all that the game says.
const STYLE = `
  *, ::before, ::after, ::placeholder {
    ${options.plain_font};
    letter-spacing: calc(round(0.5em, 1px) - 1ch) !important;
    line-height: round(1.25em, 1px) !important;
    font-variant: normal !important;
    line-break: anywhere !important;
    outline: none !important;
  }
  ::marker { line-height: 0 !important }
  @layer {
    button, input, select, textarea, progress, meter {
      appearance: none; box-sizing: border-box; margin: 0; padding: 1px 6px; border: 2px solid gray; border-radius: 0;
      background: #eee; color: #000; font-size: 13px; vertical-align: top;
    }
    hr { border: 1px solid gray }
    input, select, textarea, progress, meter { width: 10em; height: 1.6em }
  }
  input[type=range], input[type=color], input[type=file], progress, meter, audio { opacity: 0 !important }
  :is(iframe, img):is([src^="http"], [src^="//"]):not([src*="//127.0.0.1"]) { opacity: 0 !important }`;
/** The share of a text's width that lies before its anchor. @type {Record<string, number>} */
const BEFORE = { center: 0.5, right: 1, end: 1 };
/** From the anchor down to the top of the bar, in ems. @type {Record<string, number>} */
const TOP = { top: 0.2, hanging: 0.1, middle: -0.3, alphabetic: -0.6, ideographic: -0.8, bottom: -0.8 };
const [LETTER_WIDTH, HEIGHT] = [0.5, 0.6];

const SVG_URL = /^(data:image\/svg\+xml[^,]*,)([^#]*)/i;
const SVG_END = /(<|%3C)(\/|%2F)svg(>|%3E)(?!.*svg(>|%3E))/is;

/** No sheet of the page reaches into an image. @param {string} svg  It may be percent-encoded. @param {(text: string) => string} encode */
const withFont = (svg, encode = String) =>
  svg.replace(SVG_END, `${encode(`<style>*{${options.plain_font}}</style>`)}$&`);

/** @param {unknown} url */
function plainUrl(url) {
  try {
    return String(url).replace(
      SVG_URL,
      (_, head, data) =>
        head + (/;base64,$/i.test(head) ? btoa(withFont(atob(data))) : withFont(data, encodeURIComponent)),
    );
  } catch {
    // What is wrong with its base64 is for the browser to say.
    return url;
  }
}

/** The server does the same for those that are files. @param {import("../kernel/boot.js").Realm} realm */
function makeImagesPlain(realm) {
  override(
    realm.HTMLImageElement.prototype,
    "src",
    null,
    (native) =>
      function (url) {
        native.call(this, plainUrl(url));
      },
  );
  wrapConstructor(realm, "Blob", (build, [parts, settings]) => {
    const isSvg = String(settings?.type).startsWith("image/svg") && Array.isArray(parts);
    return build([isSvg ? parts.map((part) => (typeof part === "string" ? withFont(part) : part)) : parts, settings]);
  });
}

/** @param {import("../kernel/boot.js").Realm} realm */
export function makeTextPlain(realm) {
  makeImagesPlain(realm);
  const sheet = new realm.CSSStyleSheet();
  sheet.replaceSync(STYLE);
  realm.document.adoptedStyleSheets = [...adoptedSheets(realm.document), sheet];
  for (const Context of [realm.CanvasRenderingContext2D, realm.OffscreenCanvasRenderingContext2D]) {
    for (const paint of /** @type {const} */ (["fill", "stroke"])) {
      const rectangle = Context?.prototype[`${paint}Rect`];
      wrap(
        Context?.prototype,
        `${paint}Text`,
        () =>
          function (text, x, y, most = Infinity) {
            noteCall(this, "text", 0, [String(text)]);
            const em = Number(/([\d.]+)px/.exec(this.font)?.[1] ?? 10);
            const width = Math.min(most, [...String(text).trim()].length * LETTER_WIDTH * em);
            const [left, top] = [x - width * (BEFORE[this.textAlign] ?? 0), +y + TOP[this.textBaseline] * em];
            if (width > 0) rectangle.call(this, left, top, width, HEIGHT * em);
          },
      );
    }
  }
}

/** A page in the wrong encoding has control characters, for which one engine shows a box and another nothing. */
export function dropControlCharacters() {
  for (const root of dom.roots) {
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let text = texts.nextNode(); text; text = texts.nextNode()) {
      const plain = text.nodeValue?.replace(/[\x80-\x9f]/g, "") ?? "";
      if (plain !== text.nodeValue && text.parentElement?.checkVisibility()) text.nodeValue = plain;
    }
  }
}
