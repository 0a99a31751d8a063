let count = 0;
const fresh = (query = "") => `/made/red.png?${++count}${query}`;
const image = (src) => Object.assign(new Image(), { src });
const loaded = (element) => next(element, "load").then(() => element.naturalWidth);

function redOf(source) {
  const context = document.createElement("canvas").getContext("2d");
  context.drawImage(source, 0, 0);
  return context.getImageData(0, 0, 1, 1).data[0];
}

tamed("the page is complete only after its images", ["timer", "parsed", "complete 3", "load 3 7px"], () =>
  early.filter((step) => step !== "lazy"),
);

check("an image is empty until it loads", [false, 0, 0, true, 3, 255], async () => {
  const red = image(fresh());
  const before = [red.complete, red.width, redOf(red)];
  await loaded(red);
  return [...before, red.complete, red.width, redOf(red)];
});

tamed("images come in the order asked for, and take no time", [["slow", "quick"], 0], async () => {
  const order = [];
  const load = (name, query) => loaded(image(fresh(query))).then(() => order.push(name));
  return [order, await timed(() => Promise.all([load("slow", "&wait=0.1"), load("quick")]))];
});

check("a file that the page has had can be drawn at once", [true, 3, 255, 3], async () => {
  const first = image(fresh());
  await loaded(first);
  await sleep(50);
  const again = image(first.src);
  return [again.complete, again.width, redOf(again), await loaded(again)];
});

check("so can data that the page has had", [true, 1], async () => {
  const url = Object.assign(document.createElement("canvas"), { width: 1 }).toDataURL();
  await loaded(image(url));
  const { complete, width } = image(url);
  return [complete, width];
});

check("a missing or empty source is an error", ["error", "error"], () =>
  Promise.all(["/nothing.png", ""].map((src) => next(image(src), "error").then(({ type }) => type))),
);

check("a source that is replaced gives one event", ["load"], async () => {
  const red = image("/nothing.png");
  const events = heard(red, "load error");
  red.src = fresh();
  await loaded(red);
  await sleep(50);
  return events;
});

tamed("an image keeps its size while its next source loads", [3, false], async () => {
  const red = image(fresh());
  await loaded(red);
  red.src = fresh();
  const { width } = red;
  await null;
  return [width, red.complete];
});

check("a source may be an attribute, a set, data or a blob", [3, 3, 3, 3], async () => {
  const blob = await (await fetch(fresh())).blob();
  const canvas = Object.assign(document.createElement("canvas"), { width: 3 });
  const byAttribute = new Image();
  byAttribute.setAttribute("src", fresh());
  const bySet = Object.assign(new Image(), { srcset: `${fresh()} 1x` });
  return Promise.all([byAttribute, bySet, image(canvas.toDataURL()), image(URL.createObjectURL(blob))].map(loaded));
});

tamed("images from markup, copies and templates load in their turn", 0, () =>
  timed(() => {
    const [outside, inside] = [document.createElement("div"), add("div")];
    for (const holder of [outside, inside]) holder.innerHTML = `<img src="${fresh("&wait=0.05")}">`;
    const stamped = document.body.appendChild(inert.content.firstChild.cloneNode());
    return Promise.all([outside.firstChild, outside.firstChild.cloneNode(), inside.firstChild, stamped].map(loaded));
  }),
);

tamed("a lazy image loads wherever it is", [true, 3], async () => [
  early.includes("lazy"),
  await loaded(Object.assign(image(fresh()), { loading: "lazy" })),
]);

check("decoding ends, or fails", [3, "EncodingError", 2], async () => {
  const red = image(fresh());
  await red.decode();
  return [red.width, await failure(() => image("/nothing.png").decode()), (await createImageBitmap(red)).height];
});

check("an added style sheet applies by its load event", ["5px", "6px"], async () => {
  const box = add("div", { id: "styled" });
  await next(add("link", { rel: "stylesheet", href: code("#styled{margin-top:5px}", "a.css") }), "load");
  await next(add("style", { textContent: `@import "${code("#styled{padding-top:6px}", "b.css")}";` }), "load");
  return [getComputedStyle(box).marginTop, getComputedStyle(box).paddingTop];
});

check("nothing waits for a sheet that never loads", true, async () => {
  add("link", { rel: "stylesheet", type: "text/less", href: code("", "c.css") });
  const removed = add("link", { rel: "stylesheet", href: `${code("", "d.css")}&wait=0.05` });
  await null;
  removed.remove();
  await sleep(50);
  return true;
});

check("an iframe's elements are of its own realm", true, async () => {
  const iframe = add("iframe", { src: "/inner.html" });
  await next(iframe, "load");
  return iframe.contentDocument.images[0] instanceof iframe.contentWindow.HTMLImageElement;
});

check("an iframe's load events wait for its images", [3, 3], async () => {
  const iframe = add("iframe", { src: "/inner.html" });
  await next(iframe, "load");
  return [iframe.contentWindow.widthAtLoad, iframe.contentDocument.images[0].width];
});

check("an image that is still loading makes no pattern", [null, true], async () => {
  const context = document.createElement("canvas").getContext("2d");
  const image = Object.assign(new Image(), { src: "/made/red.png?pattern" });
  const before = context.createPattern(image, "repeat");
  await next(image, "load");
  return [before, context.createPattern(image, "repeat") instanceof CanvasPattern];
});
