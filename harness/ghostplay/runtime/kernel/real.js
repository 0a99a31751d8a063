// The browser's own functions, taken before any is replaced.

export const real = {
  Date,
  now: performance.now.bind(performance),
  fetch: fetch.bind(self),
  sendBeacon: navigator.sendBeacon?.bind(navigator),
  setTimeout: setTimeout.bind(self),
  clearTimeout: clearTimeout.bind(self),
  setInterval: setInterval.bind(self),
  clearInterval: clearInterval.bind(self),
  requestAnimationFrame: self.requestAnimationFrame?.bind(self),
  cancelAnimationFrame: self.cancelAnimationFrame?.bind(self),
  sessionStorage: self.sessionStorage,
  // A browser opens a database for this one, so it is left alone until it is needed.
  localStorage: /** @type {() => Storage} */ (Object.getOwnPropertyDescriptor(self, "localStorage")?.get?.bind(self)),
  // Games replace these too, with polyfills and with values of their own.
  Promise,
  Blob,
  stringify: JSON.stringify,
  structuredClone: structuredClone.bind(self),
  reportError: reportError.bind(self),
  listen: EventTarget.prototype.addEventListener,
  responseText: Response.prototype.text,
  responseBytes: Response.prototype.arrayBuffer,
};
