// A frame that is reached by its index, in the task that adds it, has not been tamed yet.
function untamed(read) {
  const frame = add("iframe");
  const found = read(self[self.length - 1]);
  frame.remove();
  return found;
}

function keysIn(object) {
  const keys = [];
  for (const key in object) keys.push(key);
  return keys;
}

/** What `describe` lists for only one of the engine's own window and this one. */
function differences(describe) {
  const [own, ours] = [untamed(describe), describe(self)];
  return [
    ...own.filter((line) => !ours.includes(line)).map((line) => `lacks ${line}`),
    ...ours.filter((line) => !own.includes(line)).map((line) => `adds ${line}`),
  ];
}

const instancesIn = (realm) => ({
  XMLHttpRequest: new realm.XMLHttpRequest(),
  XMLHttpRequestUpload: new realm.XMLHttpRequest().upload,
  WebSocket: new realm.WebSocket(`ws://${location.host}/nothing`),
  EventSource: new realm.EventSource(`${location.origin}/nothing`),
  Storage: realm.sessionStorage,
});

tamed("the frame that the others compare with is the engine's own", false, () =>
  untamed((realm) => "__ghostplayTame" in realm),
);

check("stand-ins have the members of the engine's own, in the same places", [], () =>
  differences((realm) =>
    Object.entries(instancesIn(realm)).flatMap(([name, instance]) => {
      instance.close?.();
      const lines = [`${name} is ${instance} ${instance instanceof realm[name]}`];
      const items = name === "Storage" ? Object.keys(instance) : [];
      for (const key of keysIn(instance).filter((key) => !items.includes(key) && !/EventListener$/.test(key))) {
        let holder = instance;
        while (!Object.hasOwn(holder, key)) holder = Object.getPrototypeOf(holder);
        const { get, set, value, writable } = Object.getOwnPropertyDescriptor(holder, key);
        const shape = [holder === instance, holder.constructor.name, !get, !set, writable, value?.length ?? value];
        lines.push(`${name}.${key} ${shape} ${typeof instance[key]}`);
      }
      return lines;
    }),
  ),
);

check("every interface lists the same members with for...in", [], () => {
  const names = untamed((realm) => Object.getOwnPropertyNames(realm).filter((name) => /^[A-Z]/.test(name)));
  const listed = (realm) =>
    names.map((name) => [name, ...keysIn(realm[name]?.prototype), ...keysIn(realm[name])].sort().join(" "));
  const [own, ours] = [untamed(listed), listed(self)];
  return names.flatMap((name, at) => {
    const [before, after] = [own[at].split(" "), ours[at].split(" ")];
    return before.filter((key) => !after.includes(key)).map((key) => `lacks ${name}.${key}`);
  });
});

check("a response and an event list their members, and own none", [true, true, 0, true, ["isTrusted"]], async () => {
  const response = await fetch("/made/level.json");
  const { port1, port2 } = new MessageChannel();
  port1.start();
  port2.postMessage(1);
  const event = await next(port1, "message");
  return [
    keysIn(response).includes("url") && response.url.endsWith("level.json"),
    keysIn(self).includes("addEventListener"),
    Object.getOwnPropertyNames(response).length,
    keysIn(event).includes("data") && event.data === 1,
    Object.getOwnPropertyNames(event),
  ];
});

check("a wrapper that copies the descriptors of XHR loads a file", [4, 7], async () => {
  const inner = new XMLHttpRequest();
  const outer = {};
  for (const { prototype } of [XMLHttpRequestEventTarget, XMLHttpRequest]) {
    for (const key of Object.keys(prototype)) {
      const { get, set, value } = Object.getOwnPropertyDescriptor(prototype, key);
      const copy = get ? { get: get.bind(inner), set: set?.bind(inner) } : { value: value.bind?.(inner) ?? value };
      Object.defineProperty(outer, key, copy);
    }
  }
  outer.open("GET", "/made/level.json");
  outer.responseType = "json";
  await new Promise((resolve) => {
    outer.onload = resolve;
    outer.send();
  });
  return [outer.readyState, outer.response.level];
});
