const PROCESSORS = `
  registerProcessor("counter", class extends AudioWorkletProcessor {
    static parameterDescriptors = [{ name: "every", defaultValue: 75 }];
    calls = 0;
    constructor({ processorOptions }) {
      super();
      this.port.onmessage = ({ data }) => this.port.postMessage([processorOptions?.word, data, sampleRate]);
    }
    process(inputs, [[left]], { every }) {
      left.fill(0.001);
      if (++this.calls % every[0] === 0) this.port.postMessage([this.calls, left.length]);
      return true;
    }
  });
  registerProcessor("broken", class extends AudioWorkletProcessor {
    process() { throw new Error("on purpose") }
  });`;

async function nodeOf(name, options) {
  const context = new AudioContext({ sampleRate: 48000 });
  await context.audioWorklet.addModule(code(PROCESSORS));
  const node = new AudioWorkletNode(context, name, options);
  node.connect(context.destination);
  node.port.start();
  return node;
}

check("a processor gets its options, and talks through its port", ["hello", 7, 48000], async () => {
  const node = await nodeOf("counter", { processorOptions: { word: "hello" }, parameterData: { every: 1e9 } });
  node.port.postMessage(7);
  return (await next(node.port, "message").finally(() => node.context.close())).data;
});

tamed("a processor runs by the virtual clock, with its parameters", [[150, 128], 400], async () => {
  const node = await nodeOf("counter", { parameterData: { every: 150 } });
  const { data } = await next(node.port, "message");
  const ms = await timed(() => next(node.port, "message"));
  await node.context.close();
  return [data, 100 * Math.round(ms / 100)];
});

tamed("a processor that throws is told of", "processorerror", async () => {
  const node = await nodeOf("broken");
  return (await next(node, "processorerror").finally(() => node.context.close())).type;
});

check("a module that is not there is refused", "AbortError", async () => {
  const context = new AudioContext();
  return await failure(() => context.audioWorklet.addModule("/nothing.js")).finally(() => context.close());
});
