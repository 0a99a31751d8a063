// Shows a state as a tree. It is updated in place, so that focus, scrolling and open branches last while it plays.
import { element } from "../../static/connection.js";

const PAGE = 100;
const PREVIEW_LENGTH = 80;
const TEXT_LENGTH = 2000;

/** @typedef {{node: HTMLElement, update: (value: any, previous: any) => void}} Part */

/** @param {any} value */
const isBranch = (value) => typeof value === "object" && value !== null && Object.keys(value).length > 0;

/** @param {string} text @param {number} length */
const cut = (text, length) => (text.length > length ? `${text.slice(0, length)}…` : text);

/** @param {HTMLElement} node @param {any} value @param {any} previous @param {number} length */
function write(node, value, previous, length) {
  const text = JSON.stringify(value);
  const shown = cut(text, length);
  if (node.textContent !== shown) node.textContent = shown;
  node.className = `${typeof value}${text === JSON.stringify(previous) ? "" : " changed"}`;
}

/** @param {string} label @returns {Part} */
function leaf(label) {
  const text = element("span", "");
  return {
    node: element("div", "leaf", element("span", "key", label), text),
    update: (value, previous) => write(text, value, previous, TEXT_LENGTH),
  };
}

/** A closed branch builds nothing, so a large state costs little. @param {string} label @returns {Part} */
function branch(label) {
  const [preview, inner] = [element("span", ""), members()];
  const node = /** @type {HTMLDetailsElement} */ (
    element("details", "", element("summary", "", element("span", "key", label), preview), inner.node)
  );
  let draw = () => {};
  node.addEventListener("toggle", () => draw());
  return {
    node,
    update(value, previous) {
      draw = () => {
        preview.hidden = node.open;
        if (node.open) inner.update(value, previous);
        else write(preview, value, previous, PREVIEW_LENGTH);
      };
      draw();
    },
  };
}

/** @returns {Part} */
function members() {
  const [list, more] = [element("div", ""), element("button", "")];
  /** @type {Map<string, Part>} */
  let parts = new Map();
  let limit = PAGE;
  more.hidden = true;
  /** @type {Part["update"]} */
  const update = (value, previous) => {
    const keys = isBranch(value) ? Object.keys(value) : [null];
    const known = parts;
    parts = new Map();
    for (const key of keys.slice(0, limit)) {
      const [member, before] = key === null ? [value, previous] : [value[key], previous?.[key]];
      const make = isBranch(member) ? branch : leaf;
      const id = `${make.name} ${JSON.stringify(key)}`;
      const part = known.get(id) ?? make(key === null ? "" : `${cut(key, PREVIEW_LENGTH)}: `);
      parts.set(id, part);
      part.update(member, before);
    }
    for (const [id, part] of known) if (!parts.has(id)) part.node.remove();
    [...parts.values()].forEach(({ node }, at) => {
      if (list.children[at] !== node) list.insertBefore(node, list.children[at] ?? null);
    });
    more.hidden = keys.length <= limit;
    more.textContent = `${keys.length - limit} more`;
    more.onclick = () => {
      limit *= 4;
      update(value, previous);
    };
  };
  return { node: element("div", "members", list, more), update };
}

/** @param {HTMLElement} parent @returns {Part["update"]} Marks what differs from the previous value. */
export function createTree(parent) {
  const root = members();
  parent.replaceChildren(root.node);
  return root.update;
}
