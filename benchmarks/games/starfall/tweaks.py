"""Commits that change Starfall on purpose. Its play still starts, steers, catches, is hit and finishes."""

from games.edits import Commits, insert_after, replace
from games.starfall.breaking import RENAMED_METHODS, button_at, with_method
from games.starfall.bugs import HIT_SOUND
from games.starfall.harmless import HARMLESS, MENU, PROGRESS, ROUND, SKY

SPARK = """const spark = this.add.image(this.ship.x, SHIP_Y - 6, "spark").setDepth(3);
    this.tweens.add({ targets: spark, alpha: 0, duration: 150, onComplete: () => spark.destroy() });"""
HURT = """this.ship.setTexture("ship-hurt");
    this.time.delayedCall(120, () => this.ship.setTexture("ship"));"""
LOSE_LIFE = "this.livesLabel.setText(`Lives ${--this.lives}`);"

TWEAKS: Commits = {
    "faster-ship": [replace(ROUND, "+ 3 * (", "+ 3.15 * (")],
    "more-points": [replace(ROUND, "score += 100", "score += 150")],
    "ship-higher": [replace(ROUND, "SHIP_Y = 260", "SHIP_Y = 252")],
    "faster-items": [replace(ROUND, "sprite.y += speed;", "sprite.y += speed * 1.05;")],
    "longer-round": [replace(ROUND, "4500", "4800")],
    "yellow-labels": [insert_after("src/label.js", "fixedWidth: 130,", 'color: "#ffe066",')],
    "other-words": [replace(ROUND, "Get ready!", "Here they come"), replace(ROUND, "Lives ", "Shields ", 2)],
    "quieter-music": [replace(ROUND, "volume: 0.25", "volume: 0.15")],
    "other-start-sound": [replace(MENU, 'play("start"', 'play("catch"')],
    "button-nudged": [button_at(200, 160)],
    "split-with-larger-spark": [
        replace(ROUND, SPARK, "this.sparkle();"),
        with_method(f"sparkle() {{ {SPARK.replace('setDepth(3)', 'setDepth(3).setScale(1.5)')} }}"),
    ],
    "inlined-with-louder-hit": [
        replace(ROUND, f"takeHit() {{\n    {LOSE_LIFE}\n    {HIT_SOUND}\n    {HURT}\n  }}", ""),
        replace(ROUND, "this.takeHit();", f"{{ {LOSE_LIFE} {HIT_SOUND.replace('0.5', '0.7')} {HURT} }}"),
    ],
    "renamed-with-tinted-ship": [
        *RENAMED_METHODS,
        *HARMLESS["no-minifying"],
        replace(ROUND, "setDepth(2)", "setDepth(2).setTint(0xaaffaa)"),
    ],
    "time-bar": [
        insert_after(
            ROUND,
            SKY,
            """const bar = this.add.rectangle(200, 2, 400, 4, 0xffe066);
            this.tweens.add({ targets: bar, scaleX: 0, duration: ROUND_MS });""",
        )
    ],
    "save-last-score": [replace(PROGRESS, "rounds: rounds + 1", "rounds: rounds + 1, last: score")],
    "no-spark": [replace(ROUND, SPARK, "")],
    "no-tint-while-pressed": [replace(MENU, 'button.on("pointerdown", () => button.setTint(0x88ff88));', "")],
}
