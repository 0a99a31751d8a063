let made = 0;

/** A script that the server rewrites, with the hash of its source or of something else. */
async function signed(isRight = true) {
  const name = `signed${++made}`;
  const source = `self.${name} = !new Event("x").isTrusted`;
  const digest = await crypto.subtle.digest("SHA-384", new TextEncoder().encode(isRight ? source : "other"));
  return { name, url: code(source), integrity: `sha384-${btoa(String.fromCharCode(...new Uint8Array(digest)))}` };
}

const ending = (element) => Promise.race([next(element, "load"), next(element, "error")]).then(({ type }) => type);

async function rightAndWrong(load) {
  return [await load(await signed()), await load(await signed(false))];
}

check(
  "fetch checks a hash against the game's own file",
  ["no error", "TypeError", "no error", "TypeError"],
  async () => [
    ...(await rightAndWrong(({ url, integrity }) => failure(() => fetch(url, { integrity })))),
    ...(await rightAndWrong(({ url, integrity }) => failure(() => fetch(new Request(url, { integrity }))))),
  ],
);

check("only the strongest kind of hash counts", ["no error", "TypeError", "no error"], async () => {
  const { url, integrity } = await signed();
  const lists = [`sha256-AAAA sha384-AAAA ${integrity}`, `${integrity} sha512-AAAA`, "md5-AAAA"];
  return Promise.all(lists.map((list) => failure(() => fetch(url, { integrity: list }))));
});

check("an added script runs only with the right hash, and keeps it", ["load true true", "error undefined true"], () =>
  rightAndWrong(async ({ name, url, integrity }) => {
    const script = add("script", { src: url, integrity, crossOrigin: "anonymous" });
    return `${await ending(script)} ${self[name]} ${script.integrity === integrity}`;
  }),
);

check("a script from markup runs only with the right hash", ["load true", "error undefined"], () =>
  rightAndWrong(async ({ name, url, integrity }) => {
    const markup = `<script src="${url}" integrity="${integrity}"></script>`;
    const fragment = document.createRange().createContextualFragment(markup);
    return `${await ending(document.body.appendChild(fragment.firstChild))} ${self[name]}`;
  }),
);

check("a module that was preloaded with a hash can be imported", [true, true, true], async () => {
  const ways = [
    ({ url, integrity }) => add("link", { rel: "modulepreload", href: url, integrity }),
    ({ url, integrity }) => {
      const link = document.createElement("link");
      link.setAttribute("integrity", integrity);
      document.head.append(Object.assign(link, { rel: "modulepreload", href: url }));
    },
    ({ url, integrity }) => add("div", {}).insertAdjacentHTML("beforeend", linkTo(url, integrity)),
  ];
  const ran = [];
  for (const preload of ways) {
    const file = await signed();
    preload(file);
    await import(file.url);
    ran.push(self[file.name]);
  }
  return ran;
});

const linkTo = (url, integrity) => `<link rel=modulepreload href="${url}" integrity='${integrity}'>`;

tamed("a preload link tells whether its hash is right", ["load", "error", "load", "error"], async () => [
  ...(await rightAndWrong(({ url, integrity }) =>
    ending(add("link", { rel: "preload", as: "script", href: url, integrity })),
  )),
  ...(await rightAndWrong(({ url, integrity }) => {
    const holder = add("div", {});
    holder.innerHTML = linkTo(url, integrity);
    return ending(holder.firstChild);
  })),
]);

tamed("preload links end in the order added, and take no time", [["0 load", "1 error", "2 load"], 0], async () => {
  const order = [];
  const links = [
    { rel: "preload", as: "image", href: "/made/red.png?wait=0.1" },
    { rel: "modulepreload", href: "/nothing.js" },
    { rel: "prefetch", href: "/made/level.json" },
  ];
  const start = (fields, at) => ending(add("link", fields)).then((type) => order.push(`${at} ${type}`));
  return [order, await timed(() => Promise.all(links.map(start)))];
});

check("a preloaded style sheet may be switched on", "7px", async () => {
  const link = add("link", { rel: "preload", as: "style", href: code("#preloaded { width: 7px }", "a.css") });
  await next(link, "load");
  link.rel = "stylesheet";
  await next(link, "load");
  return getComputedStyle(add("div", { id: "preloaded" })).width;
});
