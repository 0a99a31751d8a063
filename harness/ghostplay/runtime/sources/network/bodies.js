// Bytes as a trace keeps them: as text where they are text.

/** @param {ArrayBuffer} buffer */
export const toBase64 = (buffer) =>
  btoa(Array.from(new Uint8Array(buffer), (byte) => String.fromCharCode(byte)).join(""));

/** @param {ArrayBuffer} buffer @returns {{data?: string, base64?: string}} */
export function pack(buffer) {
  try {
    return { data: new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(buffer) };
  } catch {
    return { base64: toBase64(buffer) };
  }
}

/** @param {{data?: string, base64?: string}} entry @returns {ArrayBuffer} */
export const unpack = ({ data = "", base64 }) =>
  (base64 ? Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)) : new TextEncoder().encode(data)).buffer;
