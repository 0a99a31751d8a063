const KEY = "starfall";

export function loadProgress() {
  return JSON.parse(localStorage.getItem(KEY)) ?? { best: 0, rounds: 0 };
}

export function saveProgress(score) {
  const { best, rounds } = loadProgress();
  localStorage.setItem(KEY, JSON.stringify({ best: Math.max(best, score), rounds: rounds + 1 }));
}

export async function sendScore(score, lives) {
  const response = await fetch("/api/scores?board=daily", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ score, lives }),
  });
  return response.json();
}
