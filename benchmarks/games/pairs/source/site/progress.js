export function saveResult(name, score, moves) {
  localStorage.setItem("pairs", JSON.stringify({ best: score, moves }));
  // biome-ignore lint/suspicious/noDocumentCookie: Not every browser has the Cookie Store API.
  document.cookie = `player=${encodeURIComponent(name)}; max-age=86400`;
}

export function reportResult(name, score) {
  navigator.sendBeacon("/api/results", JSON.stringify({ name, score }));
}
