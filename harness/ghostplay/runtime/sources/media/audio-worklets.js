// Audio worklets, from the page's side. The game's processors run in a worker, which is asked for sound on the virtual
// clock. The browser's own worklet gets a stand-in for each, which plays that sound to a person.
import { recording } from "../../kernel/boot.js";
import { after } from "../../kernel/clock.js";
import { reportOnce } from "../../kernel/link.js";
import { fire, override, pin, wrap, wrapConstructor } from "../../kernel/patch.js";
import { QUANTUM, WORKLET } from "./worklet-scope.js";

/**
 * @import { Realm } from "../../kernel/boot.js"
 * @import { Order, Outcome } from "./worklet-scope.js"
 * @typedef {{worker: Worker, nodes: {node: AudioWorkletNode, speaker: MessagePort}[], loads: ((outcome: Outcome) => void)[]}} Thread
 */

const QUANTA = 8;
const { createObjectURL } = URL;
// The game's processor hears silence, so the stand-in lets its input through unchanged.
const STAND_IN = `
  for (const [name, parameterDescriptors] of KINDS) registerProcessor(name, class extends AudioWorkletProcessor {
    static parameterDescriptors = parameterDescriptors;
    waiting = [];
    constructor() {
      super();
      this.port.onmessage = ({ data }) => { this.waiting = [...this.waiting, ...data].slice(-${8 * QUANTA}); };
    }
    process(inputs, outputs) {
      const made = this.waiting.shift();
      outputs.forEach((channels, at) => channels.forEach((samples, channel) => {
        const parts = [inputs[at]?.[channel], made?.[at][channel]];
        for (let n = 0; n < samples.length; n++) samples[n] = (parts[0]?.[n] ?? 0) + (parts[1]?.[n] ?? 0);
      }));
      return true;
    }
  });`;

/** Each worklet's context. @type {WeakMap<object, AudioContext>} */
const contexts = new WeakMap();
/** By context. @type {WeakMap<object, Thread>} */
const threads = new WeakMap();

/** @param {string} source */
const scriptOf = (source) => createObjectURL(new Blob([source], { type: "text/javascript" }));
/** @param {Thread} thread @param {Order} order @param {Transferable[]} [transfer] */
const order = ({ worker }, order, transfer = []) => worker.postMessage(order, transfer);

/** @param {Realm} realm @param {AudioContext} context */
function startThread(realm, context) {
  reportOnce("traits", "newly-tamed");
  /** @type {Thread} */
  const thread = { worker: new realm.Worker(scriptOf(""), { name: WORKLET }), nodes: [], loads: [] };
  threads.set(context, thread);
  thread.worker.onmessage = (/** @type {MessageEvent<Outcome>} */ { data }) => {
    if (data.kinds) thread.loads.shift()?.(data);
    for (const [at, quanta] of data.sound?.entries() ?? []) thread.nodes[at].speaker.postMessage(quanta);
    for (const at of data.broken ?? []) fire(thread.nodes[at].node, "processorerror", {}, ErrorEvent);
  };
  (function render() {
    if (context.state === "closed") return;
    after((1000 * QUANTA * QUANTUM) / context.sampleRate, render);
    if (context.state !== "running" || !thread.nodes.length) return;
    const values = thread.nodes.map(({ node }) => Array.from(node.parameters, ([name, { value }]) => [name, value]));
    const frame = QUANTUM * Math.round((context.currentTime * context.sampleRate) / QUANTUM);
    order(thread, { render: { quanta: QUANTA, frame, values: values.map(Object.fromEntries), isHeard: recording } });
  })();
  return thread;
}

/** @param {Realm} realm */
export function installWorklets(realm) {
  if (!realm.AudioWorklet) return;
  override(
    realm.BaseAudioContext.prototype,
    "audioWorklet",
    (native) =>
      function () {
        const worklet = native.call(this);
        if (this instanceof realm.AudioContext) contexts.set(worklet, this);
        return worklet;
      },
  );
  wrap(
    realm.Worklet.prototype,
    "addModule",
    (native) =>
      async function (url, settings) {
        const context = contexts.get(this);
        if (!context) return native.call(this, url, settings);
        const thread = threads.get(context) ?? startThread(realm, context);
        order(thread, { load: { url: new URL(url, realm.document.baseURI).href, sampleRate: context.sampleRate } });
        /** @type {Outcome} */
        const { kinds, failure } = await new Promise((resolve) => thread.loads.push(resolve));
        if (failure) throw new realm.DOMException(failure, "AbortError");
        await native.call(this, scriptOf(`const KINDS = ${JSON.stringify(kinds)};${STAND_IN}`));
      },
  );
  wrapConstructor(realm, "AudioWorkletNode", (build, args) => {
    const [context, name, options = {}] = args;
    const [node, thread] = [build(args), threads.get(context)];
    if (!thread) return node;
    const { port1, port2 } = new realm.MessageChannel();
    thread.nodes.push({ node, speaker: node.port });
    pin(node, "port", port1);
    const { numberOfInputs, numberOfOutputs } = node;
    order(thread, { make: { name, options: { ...options, numberOfInputs, numberOfOutputs }, port: port2 } }, [port2]);
    return node;
  });
}
