"""A small canvas game with a splash, a Start button and coins that fall at random, and the edits that tests make."""

from support.input_events import drag
from support.projects import make_trace, page

SOURCE = """
const context = document.querySelector("canvas").getContext("2d");
const keys = {}, button = { x: 40, y: 30 }, SPLASH = 10, SPEED = 2;
let screen = "splash", age = 0, score = 0, x = 60, coins = [];
function showMenu() { screen = "menu"; }
function begin() { screen = "round"; age = 0; }
function dropCoin() { coins.push({ x: 40 + Math.floor(Math.random() * 60), y: 0 }); }
function collect(coin) { score += coin.x; coin.taken = true; }
function finish() { screen = "over"; localStorage.setItem("best", score); }
function play() {
  x += SPEED * ((keys.ArrowRight ?? 0) - (keys.ArrowLeft ?? 0));
  if (age % 10 === 0) dropCoin();
  for (const coin of coins) if ((coin.y += 8) === 64 && Math.abs(coin.x - x) < 90) collect(coin);
  if (age === 70) finish();
}
addEventListener("keydown", (event) => { keys[event.key] = 1; });
addEventListener("keyup", (event) => { keys[event.key] = 0; });
addEventListener("pointerup", ({ clientX, clientY }) => {
  if (screen === "menu" && Math.abs(clientX - button.x) < 20 && Math.abs(clientY - button.y) < 10) begin();
});
function paint() {
  context.fillStyle = "#123";
  context.fillRect(0, 0, 160, 120);
  context.fillStyle = "#fc0";
  if (screen === "menu") context.fillRect(button.x - 20, button.y - 10, 40, 20);
  if (screen === "round") for (const coin of [...coins, { x, y: 70 }]) context.fillRect(coin.x, coin.y, 4, 4);
  if (screen === "over") context.fillText("You win", 10, 50);
}
requestAnimationFrame(function tick() {
  age++;
  if (screen === "splash" && age >= SPLASH) showMenu();
  if (screen === "round") play();
  paint();
  requestAnimationFrame(tick);
});
"""
LONGER_SPLASH = ("SPLASH = 10", "SPLASH = 35")
MOVED_BUTTON = ("x: 40, y: 30", "x: 103, y: 85")
TWINKLE = ("  paint();", "  paint();\n  context.fillRect(Math.random() * 160, 110, 1, 1);")
DEAD_BUTTON = ("< 10) begin();", "< -1) begin();")
DEAD_KEY = ("(keys.ArrowRight ?? 0) - ", "0 - ")
FASTER = ("SPEED = 2", "SPEED = 2.1")
MORE_POINTS = ("score += coin.x", "score += 2 * coin.x")

_RIGHT = {"key": "ArrowRight", "code": "ArrowRight"}
_KEYS = [{"frame": 41, "type": "keydown", **_RIGHT}, {"frame": 47, "type": "keyup", **_RIGHT}]
PLAY = make_trace(100, [*drag(15, (40, 30), target="body/canvas"), *_KEYS], viewport=(160, 120))


def arena(*edits):
    source = SOURCE
    for old, new in edits:
        assert source.count(old) == 1
        source = source.replace(old, new)
    return page(source, '<canvas width="160" height="120" style="display:block"></canvas>')
