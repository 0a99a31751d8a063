// A ScriptProcessorNode is asked for each block on the virtual clock, and its input is silent.
import { recording } from "../../kernel/boot.js";
import { after } from "../../kernel/clock.js";
import { reportOnce } from "../../kernel/link.js";
import { afterCall, fire, withhold, wrap } from "../../kernel/patch.js";

// Left to itself, each browser chooses by the machine.
const USUAL_SIZE = 2048;
const MOST_WAITING = 4;

/** For each node, what is called when it has been connected, or is no longer. @type {WeakMap<object, (isConnected: boolean) => void>} */
const wirings = new WeakMap();

/** @param {ScriptProcessorNode} node @param {number[]} channels  Of its input and its output. */
function drive(node, channels) {
  const { context, bufferSize } = node;
  const seconds = bufferSize / context.sampleRate;
  const [inputBuffer, outputBuffer] = channels.map((count) =>
    context.createBuffer(count || 1, bufferSize, context.sampleRate),
  );
  const outputs = Array.from({ length: channels[1] }, (_, channel) => outputBuffer.getChannelData(channel));
  /** Blocks that a person has yet to hear. @type {Float32Array<ArrayBuffer>[][]} */
  const waiting = [];
  /** @type {{run: unknown} | null} */
  let timer = null;
  function process() {
    timer = context.state === "closed" ? null : after(1000 * seconds, process);
    if (context.state !== "running") return;
    for (const samples of outputs) samples.fill(0);
    fire(node, "audioprocess", { inputBuffer, outputBuffer, playbackTime: context.currentTime + seconds });
    if (recording && waiting.push(outputs.map((samples) => samples.slice())) > MOST_WAITING) waiting.shift();
  }
  withhold(node, ["audioprocess"], (/** @type {AudioProcessingEvent} */ event) => {
    const block = waiting.shift();
    for (const channel of outputs.keys())
      event.outputBuffer.copyToChannel(block?.[channel] ?? new Float32Array(bufferSize), channel);
  });
  wirings.set(node, (isConnected) => {
    if (timer && !isConnected) timer.run = null;
    timer = isConnected ? (timer ?? after(1000 * seconds, process)) : null;
  });
}

/** @param {import("../../kernel/boot.js").Realm} realm */
export function installScriptProcessors(realm) {
  if (!realm.AudioContext) return;
  wrap(
    realm.BaseAudioContext.prototype,
    "createScriptProcessor",
    (native) =>
      function (size = 0, inputs = 2, outputs = 2) {
        const node = native.call(this, size || USUAL_SIZE, inputs, outputs);
        reportOnce("traits", "newly-tamed");
        if (this instanceof realm.AudioContext) drive(node, [inputs, outputs]);
        return node;
      },
  );
  afterCall(realm.ScriptProcessorNode?.prototype, "connect disconnect", (node, _args, _result, name) =>
    wirings.get(Object(node))?.(name === "connect"),
  );
}
