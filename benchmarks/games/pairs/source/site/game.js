import { reportResult, saveResult } from "./progress.js";

const FRUITS = ["apple", "lemon", "plum"];
const byId = (id) => document.getElementById(id);

let score = 0;
let moves = 0;
const turned = [];
let ticker;

function playSound(id, volume) {
  const sound = byId(id);
  sound.volume = volume;
  sound.currentTime = 0;
  sound.play();
}

function shuffled(items) {
  const rest = [...items];
  return items.map(() => rest.splice(Math.floor(Math.random() * rest.length), 1)[0]);
}

function deal(fruit) {
  const card = document.createElement("div");
  const face = document.createElement("img");
  card.className = "card";
  face.src = `images/${fruit}.png`;
  card.append(face);
  card.addEventListener("click", () => turn({ card, fruit }));
  byId("board").append(card);
}

function start() {
  byId("menu").hidden = true;
  byId("table").hidden = false;
  for (const fruit of shuffled([...FRUITS, ...FRUITS])) deal(fruit);
  playSound("music", 0.3);
  let ticks = 0;
  ticker = setInterval(() => byId("ring").setAttribute("stroke-dashoffset", 2 * ++ticks), 250);
}

function turn(pick) {
  if (turned.length === 2 || pick.card.classList.contains("open")) return;
  pick.card.classList.add("open");
  playSound("flip", 0.6);
  if (turned.push(pick) < 2) return;
  byId("moves").textContent = `Moves ${++moves}`;
  if (turned[0].fruit === pick.fruit) keepPair();
  else turnBack();
}

function keepPair() {
  for (const { card } of turned.splice(0)) card.classList.add("found");
  score += 300;
  byId("score").textContent = `Score ${score}`;
  playSound("match", 0.8);
  byId("toast").textContent = "300 points";
  byId("toast").classList.add("shown");
  setTimeout(() => byId("toast").classList.remove("shown"), 400);
  if (score === 300 * FRUITS.length) setTimeout(finish, 600);
}

function turnBack() {
  for (const { card } of turned) card.classList.add("wrong");
  byId("cross").classList.add("shown");
  playSound("miss", 0.5);
  setTimeout(() => {
    for (const { card } of turned.splice(0)) card.classList.remove("open", "wrong");
    byId("cross").classList.remove("shown");
  }, 500);
}

function finish() {
  const name = byId("name").value;
  clearInterval(ticker);
  byId("music").pause();
  byId("result").textContent = `Well done, ${name}!`;
  byId("result").hidden = false;
  saveResult(name, score, moves);
  reportResult(name, score);
}

byId("start").addEventListener("click", start);
