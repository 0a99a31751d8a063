// Makes the pixels of a Canvas 2D call depend on that call alone, and not on what the browser did in real time before it.

/** @type {WeakMap<object, {source: string, bitmap: ImageBitmap}>} */
const copies = new WeakMap();
const Canvas = self.OffscreenCanvas;
const getContext = Canvas?.prototype.getContext;
const drawImage = self.OffscreenCanvasRenderingContext2D?.prototype.drawImage;

/** @param {HTMLImageElement} image */
function bitmapOf(image) {
  let copy = copies.get(image);
  if (copy?.source !== image.currentSrc) {
    const canvas = new Canvas(image.naturalWidth, image.naturalHeight);
    Reflect.apply(drawImage, Reflect.apply(getContext, canvas, ["2d"]), [image, 0, 0, canvas.width, canvas.height]);
    copy = { source: image.currentSrc, bitmap: canvas.transferToImageBitmap() };
    copies.set(image, copy);
  }
  return copy.bitmap;
}

/**
 * What to draw for these arguments of `drawImage`. Chromium shrinks an image from whichever smaller copy it has cached,
 * but a bitmap always from its full size. An image that is not shrunk stays, as a vector one must.
 * @param {CanvasRenderingContext2D} context @param {any[]} args
 */
export function steadySource(context, args) {
  const image = args[0];
  if (!Canvas || !image?.naturalWidth || !image.complete || !context.imageSmoothingEnabled) return image;
  const [fromWidth, fromHeight] = args.length === 9 ? [args[3], args[4]] : [image.naturalWidth, image.naturalHeight];
  const [width, height] = args.length > 3 ? args.slice(-2) : [fromWidth, fromHeight];
  const { a, b, c, d } = context.getTransform();
  const isShrunk =
    (a * a + b * b) * width * width < 0.99 * fromWidth * fromWidth ||
    (c * c + d * d) * height * height < 0.99 * fromHeight * fromHeight;
  return isShrunk ? bitmapOf(image) : image;
}

/**
 * Paint under the matrix that the context reports. Chromium paints under a copy that gathers rounding errors, and
 * renews that copy at each real frame.
 * @param {any} context @param {Record<string, any>} natives @param {Function} paint @param {unknown[]} args
 */
export function paintSteadily(context, natives, paint, args) {
  // Six numbers are taken much sooner than the matrix itself.
  const { a, b, c, d, e, f } = context.getTransform();
  natives.save.value.call(context);
  natives.setTransform.value.call(context, a, b, c, d, e, f);
  try {
    paint.apply(context, args);
  } finally {
    natives.restore.value.call(context);
  }
}
