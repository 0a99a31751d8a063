// In scope for every test that uses the `js` fixture.

export const use = (name) => import(`/static/${name}.js`);
export const config = JSON.parse(document.getElementById("config").textContent);
export const core = (await use("core")).createCore(config);

export function thrown(action) {
  try {
    action();
  } catch (error) {
    return error.message;
  }
  return null;
}

export function fakeStorage(items = {}) {
  return { items, getItem: (key) => items[key] ?? null, setItem: (key, text) => Object.assign(items, { [key]: text }) };
}

/** Opens a game in a frame whose clock, storage, visibility and network belong to the test. */
export async function openGame({ path = "/", storage = fakeStorage(), date = 1e12, size = [800, 600] } = {}) {
  const page = { ms: 0, hidden: false, uploads: [], errors: [], calls: [] };
  let nextFrame;
  const frame = Object.assign(document.createElement("iframe"), { width: size[0], height: size[1] });
  frame.prepare = (inner) => {
    inner.performance.now = () => page.ms;
    inner.Date.now = () => date + Math.floor(page.ms);
    inner.requestAnimationFrame = (callback) => {
      nextFrame = callback;
    };
    inner.setTimeout = () => 0;
    inner.AudioContext = undefined;
    inner.Element.prototype.setPointerCapture = () => {};
    inner.fetch = async (_, { body }) => {
      page.uploads.push(JSON.parse(body));
      throw new TypeError("offline");
    };
    Object.defineProperty(inner, "localStorage", { get: typeof storage === "function" ? storage : () => storage });
    Object.defineProperty(inner.document, "hidden", { get: () => page.hidden });
    inner.addEventListener("error", ({ message }) => page.errors.push(message));
    const context = inner.CanvasRenderingContext2D.prototype;
    for (const name of ["drawImage", "fillRect", "setTransform"]) {
      context[name] = (...values) => page.calls.push(values.filter((value) => typeof value === "number"));
    }
  };
  const html = await (await fetch(path)).text();
  frame.srcdoc = html.replace("<head>", "<head><script>frameElement.prepare(window)</script>");
  await new Promise((resolve) => {
    frame.onload = resolve;
    document.body.append(frame);
  });
  const inner = frame.contentWindow;
  const canvas = inner.document.querySelector("canvas");
  return Object.assign(page, {
    game: inner.game,
    status: () => inner.document.getElementById("status").textContent,
    frames(count) {
      for (let done = 0; done < count; done++) {
        page.ms += 1000 / 60;
        page.calls = [];
        nextFrame();
      }
    },
    setHidden(hidden) {
      page.hidden = hidden;
      inner.document.dispatchEvent(new inner.Event("visibilitychange"));
    },
    key: (type, code) => inner.dispatchEvent(new inner.KeyboardEvent(type, { code, key: code })),
    pointer: (type, [clientX, clientY]) =>
      canvas.dispatchEvent(new inner.PointerEvent(`pointer${type}`, { clientX, clientY, isPrimary: true })),
  });
}

/** A valid save of this game, with some of its state replaced. */
export async function saveWith(game, changes) {
  const { body } = JSON.parse(game.save());
  return (await use("engine/snapshot")).pack({ ...body, state: { ...body.state, ...changes } });
}
