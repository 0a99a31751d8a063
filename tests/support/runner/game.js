const world = { tick: 0, x: 10, y: 100, fall: 0, coins: 0, door: "shut", beats: 0, loot: [], goal: 0, open: false };
const pen = document.querySelector("canvas").getContext("2d");
const panel = document.getElementById("panel");
let running = false;

function pay() {
  world.coins += 1;
  panel.className = "paid";
}

function unlock() {
  world.door = "open";
}

async function loadLevel() {
  world.goal = (await (await fetch("level.json")).json()).goal;
}

function update() {
  world.tick++;
  if (world.tick === 5) loadLevel();
  if (world.tick === 15) world.loot = [Math.random() * 6, Math.random() * 20];
  if (running) world.x += 2;
  if (world.fall || world.y < 100) world.fall += 0.5;
  world.y = Math.min(100, world.y + world.fall);
  if (world.y === 100) world.fall = 0;
}

function draw() {
  pen.fillStyle = "#6090c0";
  pen.fillRect(0, 0, 160, 120);
  pen.fillStyle = "#ffffff";
  pen.fillRect(world.x, Math.round(world.y), 8, 8);
  if (world.tick >= 22) pen.fillRect(140, 20, 3, 3);
  document.getElementById("hud").textContent = `coins ${world.coins}`;
}

function loop() {
  requestAnimationFrame(loop);
  update();
  draw();
}

addEventListener("keydown", (event) => {
  if (event.code === "ArrowRight") running = true;
  if (event.code === "Space") world.fall = -4;
});
addEventListener("keyup", () => {
  running = false;
});
addEventListener("click", pay);
panel.addEventListener("animationend", () => {
  world.open = true;
});
setTimeout(unlock, 510);
setInterval(() => world.beats++, 205);
requestAnimationFrame(loop);
window.state = () => world;
