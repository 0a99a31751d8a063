const context = new AudioContext();
const bytes = async () => (await fetch("/made/half.wav")).arrayBuffer();
const hundredths = (value) => Math.round(value * 100);

function source(fields) {
  const node = Object.assign(context.createBufferSource(), { buffer: context.createBuffer(1, 24000, 48000) }, fields);
  node.connect(context.destination);
  return node;
}

const lasts = (node) => timed(() => next(node, "ended"));

tamed("the audio clock runs with no sound device", ["running", 25], async () => {
  const began = context.currentTime;
  await sleep(250);
  return [context.state, hundredths(context.currentTime - began)];
});

tamed("a loop that spins on the audio clock ends", true, () => {
  const end = context.currentTime + 0.01;
  while (context.currentTime < end);
  return true;
});

check("sound is decoded by promise or callback, or refused", [50, 50, "EncodingError"], async () => [
  hundredths((await context.decodeAudioData(await bytes())).duration),
  hundredths((await bytes().then((data) => new Promise((done) => context.decodeAudioData(data, done)))).duration),
  await failure(() => context.decodeAudioData(new ArrayBuffer(64))),
]);

tamed("a sound ends by its start, offset, duration and rate", [500, 600, 300, 100, 250], () => {
  const nodes = [source(), source(), source(), source(), source()];
  nodes[4].playbackRate.setValueAtTime(2, 0);
  for (const [at, args] of [[], [context.currentTime + 0.1], [0, 0.2], [0, 0, 0.1], []].entries())
    nodes[at].start(...args);
  return Promise.all(nodes.map(lasts));
});

tamed("an oscillator or a loop ends when it is told to", [300, 700, 1000], () => {
  const nodes = [context.createOscillator(), source({ loop: true }), source({ loop: true })];
  for (const node of nodes) node.start();
  nodes[0].stop(context.currentTime + 0.1);
  nodes[0].stop(context.currentTime + 0.3);
  nodes[1].stop(context.currentTime + 0.7);
  setTimeout(() => Object.assign(nodes[2], { loop: false }), 600);
  return Promise.all(nodes.map(lasts));
});

tamed("a suspended context holds its clock and its sounds", ["suspended", 0, 500, 2], async () => {
  const [node, changes] = [source(), heard(context, "statechange")];
  node.start();
  await context.suspend();
  const { state, currentTime } = context;
  await sleep(900);
  const moved = context.currentTime - currentTime;
  await context.resume();
  return [state, moved, await lasts(node), changes.length];
});

tamed("a new context tells that it runs", "running", () =>
  next(new AudioContext(), "statechange").then(({ target }) => target.state),
);

check(
  "a sound starts once, stops only after that, and never before time began",
  ["InvalidStateError", "InvalidStateError", "RangeError"],
  () => {
    const [started, idle] = [source(), source()];
    started.start();
    return Promise.all([() => started.start(), () => idle.stop(), () => idle.start(-1)].map(failure));
  },
);

tamed("a closed context stays closed", ["closed", "InvalidStateError"], async () => {
  const other = new AudioContext();
  await other.close();
  return [other.state, await failure(() => other.resume())];
});

tamed("a parameter's value follows its schedule", [30, 50, 10, 37, 75, 50], async () => {
  const gains = Array.from({ length: 6 }, () => context.createGain().gain);
  const now = context.currentTime;
  gains[0].setValueAtTime(0.3, 0).setValueAtTime(0.9, now + 5);
  gains[1].linearRampToValueAtTime(0, now + 0.2);
  gains[2].setValueAtTime(1, now).exponentialRampToValueAtTime(0.01, now + 0.2);
  gains[3].setTargetAtTime(0, now, 0.1);
  gains[4].setValueCurveAtTime([0, 1, 0.5, 0], now, 0.2);
  gains[5].value = 0.5;
  gains[5].linearRampToValueAtTime(0, now + 0.2).cancelScheduledValues(now + 0.01);
  await sleep(100);
  return gains.map(({ value }) => hundredths(value));
});

check("offline rendering completes", [0.5, true], async () => {
  const offline = new OfflineAudioContext(1, 256, 48000);
  const constant = offline.createConstantSource();
  constant.offset.setValueAtTime(0.5, 128 / 48000);
  constant.connect(offline.destination);
  constant.start();
  const [event, buffer] = await Promise.all([next(offline, "complete"), offline.startRendering()]);
  return [buffer.getChannelData(0)[200], event.renderedBuffer === buffer];
});

tamed("a script processor is asked for each block while it is connected", [5, 0, 480], async () => {
  const context = new AudioContext({ sampleRate: 48000 });
  const node = context.createScriptProcessor(2048, 0, 2);
  const blocks = heard(node, "audioprocess");
  node.connect(context.destination);
  await sleep(230);
  const count = blocks.length;
  const { outputBuffer } = await next(node, "audioprocess");
  node.disconnect();
  await sleep(100);
  return [count, blocks.length - count - 1, outputBuffer.sampleRate / 100];
});
