const blobOf = (source) => URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
const reply = (worker) => next(worker, "message").then(({ data }) => data);

function ask(worker, ...message) {
  worker.postMessage(...message);
  return reply(worker).finally(() => worker.terminate());
}

check("a worker may come from a file, a module or a blob", [2, 2, 2], () => {
  const source = "onmessage = ({ data }) => postMessage(data + 1)";
  const url = blobOf(source);
  const workers = [
    new Worker(code(source)),
    new Worker(code(`${source}; export {}`), { type: "module" }),
    new Worker(url),
  ];
  return Promise.all(workers.map((worker) => ask(worker, 1)));
});

tamed("replies come in the order asked for, and take no time", [["slow", "quick"], 0], async () => {
  const order = [];
  const start = (name, wait) =>
    ask(new Worker(`${code("onmessage = () => postMessage(0)")}&wait=${wait}`), 0).then(() => order.push(name));
  return [order, await timed(() => Promise.all([start("slow", 0.1), start("quick", 0)]))];
});

check("a worker has its name, imports, fetches and hands buffers back", ["loader", 9, 7, 3, 0, 4], async () => {
  const source = `importScripts("${code("var nine = 9")}");
    onmessage = async ({ data }) => {
      const { level } = await (await fetch("../made/level.json")).json();
      const bitmap = await createImageBitmap(await (await fetch("/made/red.png")).blob());
      postMessage([name, nine, level, bitmap, data], [bitmap, data]);
    }`;
  const buffer = new ArrayBuffer(4);
  const [name, nine, level, bitmap, back] = await ask(new Worker(code(source), { name: "loader" }), buffer, [buffer]);
  return [name, nine, level, bitmap.width, buffer.byteLength, back.byteLength];
});

tamed("a worker's timers, dates and arithmetic are the page's", [[100, 200, 300], 2030, true], async () => {
  const worker = new Worker(
    blobOf("setInterval(() => postMessage([performance.now(), new Date(), Math.random(), Math.exp(0.3)]), 100)"),
  );
  const ticks = [await reply(worker), await reply(worker), await reply(worker)];
  worker.terminate();
  // The engines' digests agree only if these random numbers do.
  outcomes.random = ticks.map((tick) => tick[2]);
  return [ticks.map(([time]) => Math.round(time)), ticks[0][1].getFullYear(), ticks[0][3] === Math.exp(0.3)];
});

check("a worker's error reaches its owner", [true, "error"], async () => {
  const [failing, missing] = [
    new Worker(blobOf("onmessage = () => { throw new Error('on purpose') }")),
    new Worker("/nothing.js"),
  ];
  for (const worker of [failing, missing]) worker.onerror = (event) => event.preventDefault();
  failing.postMessage(0);
  const [thrown, lost] = await Promise.all([next(failing, "error"), next(missing, "error")]);
  return [thrown.message.includes("on purpose"), lost.type];
});

check("a worker that is ended, or ends itself, says no more", [[], ["message"]], async () => {
  const [ended, closing] = ["", "close()"].map(
    (end) => new Worker(blobOf(`onmessage = () => { postMessage(0); ${end} }`)),
  );
  const events = [heard(ended, "message"), heard(closing, "message")];
  for (const worker of [ended, closing, closing]) worker.postMessage(0);
  ended.terminate();
  await reply(closing);
  await sleep(50);
  return events;
});

check("a port carries messages to a worker and back, also those that were waiting", [2, 3], async () => {
  const worker = new Worker(
    blobOf("onmessage = ({ data: { port } }) => { port.onmessage = (e) => port.postMessage(e.data + 1) }"),
  );
  const { port1, port2 } = new MessageChannel();
  const answers = [];
  port1.onmessage = ({ data }) => answers.push(data);
  port1.postMessage(1);
  worker.postMessage({ port: port2 }, [port2]);
  port1.postMessage(2);
  while (answers.length < 2) await next(port1, "message");
  worker.terminate();
  return answers;
});

check("two workers talk over a channel, and send a port of their own through it", ["from afar", 8], async () => {
  const maker = new Worker(
    blobOf(`onmessage = ({ ports: [port] }) => {
      const { port1, port2 } = new MessageChannel(), bytes = new ArrayBuffer(8);
      port.postMessage(0, [port2]);
      port1.postMessage(["from afar", bytes], [bytes]);
    }`),
  );
  const hearer = new Worker(
    blobOf(`onmessage = ({ ports: [port] }) => {
      port.onmessage = ({ ports: [inner] }) => { inner.onmessage = ({ data }) => postMessage([data[0], data[1].byteLength]) };
    }`),
  );
  const { port1, port2 } = new MessageChannel();
  maker.postMessage(0, [port1]);
  return await ask(hearer, 0, [port2]).finally(() => maker.terminate());
});
