// The least that any replay must do: run the game's callbacks back to back with its input. Nothing is checked or hashed,
// and only the first frames and the last are painted. `floor.py` puts the trace in front of this script.
(() => {
  /** @type {{header: {seed: number, start: string, fps: number}, events: Record<string, any>[], frames: number}} */
  const { header, events, frames } = /** @type {any} */ (self).floorTrace;
  const real = { fetch: fetch.bind(self), setTimeout: setTimeout.bind(self), frame: requestAnimationFrame.bind(self) };
  const PAINTS = /^(fill|stroke|(fill|stroke|clear)Rect|(fill|stroke)Text|drawImage|clear|draw(Arrays|Elements).*)$/;
  const FIRST_UNPAINTED = 4;
  let [frame, now, lastId, loading, draws] = [0, 0, 0, 0, 0];

  // The game must get the numbers that it gets in a replay, or it would be another play.
  let [a, b, c, counter] = [0, header.seed | 0, (header.seed / 2 ** 32) | 0, 1];
  function word() {
    const result = (a + b + counter++) | 0;
    [a, b, c] = [b ^ (b >>> 9), (c + (c << 3)) | 0, (((c << 21) | (c >>> 11)) + result) | 0];
    return result >>> 0;
  }
  while (counter < 16) word();

  /** @type {Map<number, {due: number, run: () => void, every?: number}>} */
  const timers = new Map();
  /** @type {Map<number, FrameRequestCallback>} */
  let requests = new Map();
  /** @param {boolean} repeats @returns {(run: Function, ms?: number, ...args: unknown[]) => number} */
  const schedule =
    (repeats) =>
    (run, ms = 0, ...args) => {
      const delay = Math.max(ms, repeats ? 4 : 1);
      timers.set(++lastId, { due: now + delay, run: () => run(...args), every: repeats ? delay : undefined });
      return lastId;
    };
  const start = Date.parse(header.start);
  Date.now = () => start + Math.floor(now);
  performance.now = () => now;
  Math.random = () => {
    draws++;
    return ((word() >>> 5) * 2 ** 26 + (word() >>> 6)) / 2 ** 53;
  };
  Object.assign(self, {
    Date: new Proxy(Date, {
      construct: (Native, args) => Reflect.construct(Native, args.length ? args : [Date.now()]),
    }),
    setTimeout: schedule(false),
    setInterval: schedule(true),
    clearTimeout: (/** @type {number} */ id) => timers.delete(id),
    clearInterval: (/** @type {number} */ id) => timers.delete(id),
    requestAnimationFrame: (/** @type {FrameRequestCallback} */ run) => requests.set(++lastId, run) && lastId,
    cancelAnimationFrame: (/** @type {number} */ id) => requests.delete(id),
    alert() {},
  });

  /** @param {any} owner @param {string} name @param {(native: Function, self: any, args: unknown[]) => unknown} call */
  function wrap(owner, name, call) {
    const native = owner[name];
    owner[name] = /** @param {unknown[]} args */ function (...args) {
      return call(native, this, args);
    };
  }
  for (const { prototype } of [CanvasRenderingContext2D, WebGLRenderingContext, WebGL2RenderingContext]) {
    for (const name of Object.keys(prototype).filter((name) => PAINTS.test(name)))
      wrap(
        prototype,
        name,
        (native, self, args) => (frame < FIRST_UNPAINTED || frame === frames) && native.apply(self, args),
      );
  }

  /** Frames wait for loads, as in a replay. @param {EventTarget} target @param {string[]} endings */
  function awaitLoad(target, endings) {
    loading++;
    new Promise((resolve) => endings.map((type) => target.addEventListener(type, resolve))).then(() => loading--);
  }
  wrap(XMLHttpRequest.prototype, "send", (native, request, args) => {
    awaitLoad(request, ["loadend"]);
    native.apply(request, args);
  });
  wrap(self, "fetch", (native, _, args) => {
    loading++;
    return native(...args).finally(() => loading--);
  });
  const source = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, "src");
  Object.defineProperty(HTMLImageElement.prototype, "src", {
    ...source,
    set(url) {
      awaitLoad(this, ["load", "error"]);
      source?.set?.call(this, url);
    },
  });

  /** @param {Record<string, any>} line */
  function deliver({ type, x, y, key, code, key_code: keyCode, button, buttons }) {
    const common = { bubbles: true, cancelable: true, view: window };
    if (type.startsWith("key")) {
      const event = new KeyboardEvent(type, { ...common, key, code });
      Object.defineProperties(event, { keyCode: { value: keyCode }, which: { value: keyCode } });
      document.activeElement?.dispatchEvent(event);
    } else if (/^(pointer|mouse|click)/.test(type)) {
      const Kind = type.startsWith("pointer") ? PointerEvent : MouseEvent;
      document
        .elementFromPoint(x ?? 0, y ?? 0)
        ?.dispatchEvent(new Kind(type, { ...common, clientX: x, clientY: y, button, buttons }));
    }
  }

  /** @param {() => void} run */
  function invoke(run) {
    try {
      run();
    } catch (error) {
      reportError(error);
    }
  }

  /** @param {number} time */
  function runTimers(time) {
    for (;;) {
      let first;
      for (const entry of timers) if (entry[1].due <= time && !(first && first[1].due <= entry[1].due)) first = entry;
      if (!first) break;
      const [id, timer] = first;
      now = timer.due;
      if (timer.every) timer.due += timer.every;
      else timers.delete(id);
      invoke(timer.run);
    }
    now = time;
  }

  async function play() {
    for (let next = 0; frame++ < frames; await null) {
      while (loading) await new Promise((resolve) => real.setTimeout(resolve));
      while (events[next]?.frame === frame) deliver(events[next++]);
      runTimers((frame * 1000) / header.fps);
      const due = requests;
      requests = new Map();
      for (const run of due.values()) invoke(() => run(now));
    }
    // Some screenshots show only what has reached the window.
    real.frame(() => real.frame(() => real.fetch(`/floor-done?draws=${draws}`)));
  }
  addEventListener("load", () => real.setTimeout(play));
})();
