// The save in the browser. Storage may be full, forbidden or damaged, and play goes on regardless.

const SAVE_KEY = "merge-island.save";

export class Shelf {
  #storage;
  #writable = true;
  /** @type {string | null} The save that this tab last read or wrote. */
  #known = null;

  /** @param {() => Pick<Storage, "getItem" | "setItem">} storage a function, since naming localStorage can throw */
  constructor(storage) {
    this.#storage = storage;
  }

  /** @param {string} key */
  get(key) {
    try {
      return this.#storage().getItem(key);
    } catch {
      return null;
    }
  }

  /**
   * @param {string} key
   * @param {string} text
   */
  set(key, text) {
    try {
      this.#storage().setItem(key, text);
      return true;
    } catch {
      return false;
    }
  }

  /** @param {string} text */
  keep(text) {
    if (this.#writable && this.set(SAVE_KEY, text)) this.#known = text;
  }

  /** Whether another tab has saved since this one did. */
  isOvertaken() {
    return ![null, this.#known].includes(this.get(SAVE_KEY));
  }

  /**
   * Hands the stored save to `load`. If that throws, the save is copied aside; with no room for a copy, it stays
   * where it is and nothing is saved over it.
   * @param {(text: string) => void} load
   * @returns {"none" | "loaded" | "damaged"}
   */
  resume(load) {
    const text = this.get(SAVE_KEY);
    this.#known = text;
    if (text === null) return "none";
    try {
      load(text);
      return "loaded";
    } catch {
      let copy = 1;
      while (![null, text].includes(this.get(`merge-island.damaged.${copy}`))) copy++;
      this.#writable = this.set(`merge-island.damaged.${copy}`, text);
      return "damaged";
    }
  }
}
