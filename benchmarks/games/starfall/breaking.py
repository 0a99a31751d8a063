"""Commits after which Starfall still works, but its play needs other timing, another place or its old numbers."""

from games.edits import Commits, Edit, create, insert_after, replace
from games.starfall.harmless import HARMLESS, MAIN, MENU, ROUND, SKY

BUTTON = '200, 150, "button"'
START = 'this.scene.start("round");'
DROP = 'const kind = ++this.dropped % 3 === 0 ? "rock" : "star";'
SPLASH = """import Phaser from "phaser";

export class Splash extends Phaser.Scene {
  create() {
    this.add.circle(200, 150, 40, 0xffe066);
    this.time.delayedCall(MS, () => this.scene.start("menu"));
  }
}
"""


def splash(ms: int) -> list[Edit]:
    return [
        create("src/splash.js", SPLASH.replace("MS", str(ms))),
        insert_after(MAIN, 'from "phaser";', 'import { Splash } from "./splash.js";'),
        replace(MAIN, "[Menu, ", "[Splash, Menu, "),
    ]


def button_at(x: int, y: int) -> Edit:
    return replace(MENU, BUTTON, f'{x}, {y}, "button"')


def with_method(method: str) -> Edit:
    return replace(ROUND, "  catchStar() {", f"  {method}\n\n  catchStar() {{")


def breaks_after(*drops: int) -> list[Edit]:
    """The round stands still while it announces a wave."""
    announce = """announceWave() {
      this.message.setText("Next wave");
      this.scene.pause();
      setTimeout(() => { this.message.setText(""); this.scene.resume(); }, 710);
    }"""
    return [
        with_method(announce),
        insert_after(ROUND, DROP, f"if ({list(drops)}.includes(this.dropped)) this.announceWave();"),
    ]


COUNTDOWN = [
    with_method("""countDown(left) {
      this.message.setText(left ? String(left) : "Go!");
      if (left) setTimeout(() => this.countDown(left - 1), 505);
      else this.scene.resume();
    }"""),
    insert_after(ROUND, "() => this.finish());", "this.scene.pause(); this.countDown(3);"),
]
FADE_OUT = replace(MENU, START, f'this.cameras.main.fadeOut(450).once("camerafadeoutcomplete", () => {{ {START} }});')
HINTS = insert_after(
    ROUND,
    '"Get ready!");',
    """addLabel(this, 8, 278, "< Left");
    addLabel(this, 340, 278, "Right >");
    addLabel(this, 170, 6, "Daily");""",
)
NO_TITLE = replace(MENU, 'addLabel(this, 170, 70, "Starfall");', "")
TRAIL = [
    with_method("""leaveTrail() {
      const puff = this.add.circle(this.ship.x + Phaser.Math.Between(-12, 12), SHIP_Y + 16, 2, 0xffa033);
      this.tweens.add({ targets: puff, y: 300, alpha: 0, duration: 200, onComplete: () => puff.destroy() });
    }"""),
    insert_after(ROUND, "update() {", "this.leaveTrail();"),
]
RENAMED_METHODS = [replace(ROUND, "dropItem", "spawn", 2), replace(ROUND, "catchStar", "collect", 2)]

BREAKING: Commits = {
    # Timing
    "splash": splash(740),
    "long-splash": splash(3010),
    "button-fades-in": [
        replace(MENU, ".setInteractive();", ".setAlpha(0);"),
        insert_after(
            MENU,
            ".setAlpha(0);",
            "this.tweens.add({ targets: button, alpha: 1, duration: 900, onComplete: () => button.setInteractive() });",
        ),
    ],
    "fade-before-round": [FADE_OUT],
    "countdown": COUNTDOWN,
    "shorter-lead-in": [replace(ROUND, "delay: 250,", "delay: 250, startAt: 250,"), replace(ROUND, "4500", "4250")],
    "break-between-waves": breaks_after(6),
    "two-breaks": breaks_after(6, 12),
    # Place
    "button-lower": [button_at(200, 260)],
    "small-button-in-corner": [
        button_at(350, 30),
        replace(MENU, ".setInteractive()", ".setScale(0.6).setInteractive()"),
    ],
    "mute-takes-the-place": [
        button_at(90, 150),
        insert_after(
            MENU,
            SKY,
            """const mute = this.add.circle(205, 150, 20, 0x56648f).setInteractive();
            mute.on("pointerup", () => { this.sound.mute = !this.sound.mute; });""",
        ),
    ],
    # Randomness. Phaser names the texture of each Text with random numbers.
    "three-more-labels": [HINTS],
    "one-label-fewer": [NO_TITLE],
    "engine-trail": TRAIL,
    "items-at-an-angle": [insert_after(ROUND, "kind).setDepth(1);", "sprite.setAngle(Phaser.Math.Between(0, 359));")],
    "shake-on-catch": [insert_after(ROUND, "this.score += 100;", "this.cameras.main.shake(100, 0.01);")],
    # Several at once
    "splash-and-button": [*splash(1210), button_at(310, 150)],
    "countdown-and-labels-unminified": [*COUNTDOWN, HINTS, *HARMLESS["no-minifying"]],
    "button-and-trail-renamed": [button_at(200, 30), *TRAIL, *RENAMED_METHODS, *HARMLESS["rename-class"]],
    "splash-fade-and-break": [*splash(740), FADE_OUT, *breaks_after(12), *HARMLESS["rewrite-loop"]],
    "new-menu": [*splash(1210), button_at(90, 240), NO_TITLE, FADE_OUT, *HARMLESS["rename-module"]],
}
