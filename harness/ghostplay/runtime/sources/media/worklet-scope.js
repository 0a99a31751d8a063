// Makes a worker look like an audio worklet's scope. `audio-worklets.js` is the other side.
import { boot } from "../../kernel/boot.js";
import { inTurn } from "../../kernel/loads.js";
import { invoke } from "../../kernel/patch.js";

/**
 * @typedef {object} Order
 * @property {{url: string, sampleRate: number}} [load]
 * @property {{name: string, options: AudioWorkletNodeOptions, port: MessagePort}} [make]
 * @property {{quanta: number, frame: number, values: Record<string, number>[], isHeard: boolean}} [render]
 *
 * @typedef {Float32Array[][]} Buses  The samples of each channel of each input or output.
 * @typedef {object} Outcome
 * @property {[string, unknown[]][]} [kinds]  The processors that a module has added, with their parameters.
 * @property {string} [failure]
 * @property {Buses[][]} [sound]  Each node's quanta.
 * @property {number[]} [broken]  The nodes whose processors have thrown.
 *
 * @typedef {{process(inputs: Buses, outputs: Buses, parameters: object): unknown}} Processor
 * @typedef {{processor?: Processor, inputs: Buses, outputs: Buses}} Slot
 */

/** The name of such a worker. */
export const WORKLET = "ghostplay-worklet";
export const QUANTUM = 128;

/** @param {number} count @param {number[]} [channels] @returns {Buses} */
const buses = (count, channels = []) =>
  Array.from({ length: count }, (_, at) => Array.from({ length: channels[at] ?? 2 }, () => new Float32Array(QUANTUM)));

/** @param {import("../../kernel/boot.js").OpenRealm} scope */
export function installWorkletScope(scope) {
  if (boot.worker?.name !== WORKLET) return;
  /** @type {Map<string, {new (options: object): Processor, parameterDescriptors?: unknown[]}>} */
  const kinds = new Map();
  /** @type {Slot[]} */
  const slots = [];
  /** @type {MessagePort | undefined} */
  let nextPort;
  let told = 0;
  /** Modules answer in the order asked for. @type {Promise<unknown>} */
  let loading = Promise.resolve();
  Object.assign(scope, { currentFrame: 0, currentTime: 0, registerProcessor: kinds.set.bind(kinds) });
  scope.AudioWorkletProcessor = class {
    port = nextPort;
  };
  /** @param {Outcome} outcome */
  const answer = (outcome) => scope.postMessage(outcome);

  /** As in a browser, a processor that throws is silent from then on. @param {number} at @param {() => void} call */
  function guarded(at, call) {
    let hasThrown = true;
    invoke(() => {
      call();
      hasThrown = false;
    }, null);
    if (!hasThrown) return;
    slots[at].processor = undefined;
    answer({ broken: [at] });
  }

  /** @param {string} url */
  async function load(url) {
    const failure = await inTurn(url, import(url)).then(
      () => undefined,
      () => "Unable to load a worklet's module.",
    );
    const added = [...kinds].slice(told);
    told = kinds.size;
    answer({ kinds: added.map(([name, Kind]) => [name, [...(Kind.parameterDescriptors ?? [])]]), failure });
  }

  /** @param {NonNullable<Order["make"]>} order */
  function make({ name, options, port }) {
    const { numberOfInputs = 1, numberOfOutputs = 1, outputChannelCount } = options;
    /** @type {Slot} */
    const slot = { inputs: buses(numberOfInputs), outputs: buses(numberOfOutputs, outputChannelCount) };
    nextPort = port;
    guarded(slots.push(slot) - 1, () => {
      slot.processor = Reflect.construct(Object(kinds.get(name)), [options]);
    });
  }

  /** @param {NonNullable<Order["render"]>} order */
  function render({ quanta, frame, values, isHeard }) {
    const sound = slots.map(() => /** @type {Buses[]} */ ([]));
    const parameters = values.map((own) =>
      Object.fromEntries(Object.entries(own).map(([name, value]) => [name, Float32Array.of(value)])),
    );
    for (let done = 0; done < quanta; done++) {
      scope.currentFrame = frame + done * QUANTUM;
      scope.currentTime = scope.currentFrame / scope.sampleRate;
      for (const [at, slot] of slots.entries()) {
        if (!slot.processor) continue;
        for (const channels of slot.outputs) for (const samples of channels) samples.fill(0);
        guarded(at, () => {
          // One that has an input goes on for as long as something may feed it.
          if (!slot.processor?.process(slot.inputs, slot.outputs, parameters[at]) && !slot.inputs.length)
            slot.processor = undefined;
        });
        if (isHeard) sound[at].push(structuredClone(slot.outputs));
      }
    }
    if (isHeard) answer({ sound });
  }

  scope.addEventListener("message", (/** @type {MessageEvent<Order>} */ { data, isTrusted }) => {
    if (isTrusted) return;
    if (data.load) {
      const { url, sampleRate } = data.load;
      scope.sampleRate = sampleRate;
      loading = loading.then(() => load(url));
    }
    if (data.make) make(data.make);
    if (data.render) render(data.render);
  });
}
