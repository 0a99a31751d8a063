// Finds the part of a sound's file that can be heard, so that editing its tags changes nothing.

const ID3_HEADER = 10;
const ID3_FOOTER = 128;

/** The start and length of each such stretch. Other formats than WAV and MP3 count whole. @param {ArrayBuffer} file @returns {[number, number][]} */
export function audibleParts(file) {
  const bytes = new Uint8Array(file);
  /** @param {number} at @param {number} length */
  const text = (at, length) => String.fromCharCode(...bytes.subarray(at, at + length));
  if (text(0, 4) === "RIFF" && text(8, 4) === "WAVE") {
    /** @type {[number, number][]} */
    const parts = [];
    for (let at = 12; at + 8 <= bytes.length; ) {
      const length = Math.min(new DataView(file).getUint32(at + 4, true), bytes.length - at - 8);
      if (["fmt ", "data"].includes(text(at, 4))) parts.push([at + 8, length]);
      at += 8 + length + (length % 2);
    }
    return parts;
  }
  // The length of an ID3 tag has seven bits in each of four bytes.
  const tagged =
    text(0, 3) === "ID3" ? ID3_HEADER + bytes.subarray(6, 10).reduce((sum, byte) => sum * 128 + byte, 0) : 0;
  const end = bytes.length - (text(bytes.length - ID3_FOOTER, 3) === "TAG" ? ID3_FOOTER : 0);
  return tagged <= end ? [[tagged, end - tagged]] : [[0, bytes.length]];
}
