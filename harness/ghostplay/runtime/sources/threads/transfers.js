// Takes a message from its sender at once, as `postMessage` does.
import { real } from "../../kernel/real.js";

/** @typedef {{data: unknown, transfer: any[]}} Message */

/** The last argument of a `postMessage`, in either of its forms. @param {any} given @returns {any[]} */
export const transferOf = (given) => [
  ...(given?.transfer ?? (given?.[Symbol.iterator] && typeof given !== "string" ? given : [])),
];

/** Unlike `instanceof`, this holds for another frame's objects. @param {string} name @returns {(value: unknown) => boolean} */
export const isA = (name) => (value) => Object.prototype.toString.call(value) === `[object ${name}]`;
export const isPort = isA("MessagePort");
const isBitmap = isA("ImageBitmap");

/** Firefox blanks a canvas once it collects any handle that has passed it on, and `detach` makes one more. */
const canvasHandles = new Set();

/**
 * Within a thread, ports stay the objects that they are, so that their ends remain paired.
 * @param {import("../../kernel/boot.js").Realm} realm @param {Message} message @returns {Message}
 */
export function copied(realm, { data, transfer }) {
  const ports = transfer.filter(isPort);
  const clone = realm === self ? real.structuredClone : realm.structuredClone;
  try {
    return { data: clone(data, { transfer: transfer.filter((item) => !isPort(item)) }), transfer: ports };
  } catch (error) {
    if (!ports.length) throw error;
    return { data, transfer: ports };
  }
}

/** For another thread. @param {Message} message @returns {Message} */
export function detach({ data, transfer: all }) {
  // WebKitGTK crashes when it frees a bitmap that was moved between threads, so these are copied and closed.
  const transfer = all.filter((item) => !isBitmap(item));
  const message = real.structuredClone({ data, transfer }, { transfer });
  for (const bitmap of all.filter(isBitmap)) bitmap.close();
  for (const canvas of message.transfer.filter(isA("OffscreenCanvas"))) canvasHandles.add(canvas);
  return message;
}
