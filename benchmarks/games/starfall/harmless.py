"""Commits to Starfall that nobody could notice. None adds a Text, whose random draws would move the stars."""

from pathlib import Path

from PIL import Image

from games.edits import Commits, copy, insert_after, move, repack_images, replace, tag_sounds

MAIN, MENU, ROUND, PROGRESS = "src/main.js", "src/menu.js", "src/round.js", "src/progress.js"
SKY = 'this.add.image(200, 150, "sky");'
SCORE_LABEL = 'this.scoreLabel = addLabel(this, 8, 6, "Score 0");'


def pack_sheet(folder: Path) -> None:
    sheet, images = Image.new("RGBA", (48, 24)), folder / "public/images"
    for at, name in enumerate(["star.png", "rock.png"]):
        with Image.open(images / name) as image:
            sheet.paste(image, (24 * at, 0))
        (images / name).unlink()
    sheet.save(images / "items.png")


HARMLESS: Commits = {
    "rename-class": [replace(ROUND, "class Round", "class Level"), replace(MAIN, "Round", "Level", 2)],
    "rename-module": [move(ROUND, "src/level.js"), replace(MAIN, "./round.js", "./level.js")],
    "rewrite-loop": [
        replace(
            ROUND,
            "for (const item of this.falling) this.fall(item);",
            "for (let i = 0; i < this.falling.length; i++) this.fall(this.falling[i]);",
        )
    ],
    "no-minifying": [replace("vite.config.mjs", "minify: true", "minify: false")],
    "rename-image": [
        move("public/images/ship-hurt.png", "public/images/damaged.png"),
        replace(MENU, '"ship-hurt"', '"damaged"'),
        replace(ROUND, '"ship-hurt"', '"damaged"'),
    ],
    "move-sounds": [move("public/sounds", "public/audio"), replace(MENU, "`sounds/", "`audio/")],
    "version-in-file-urls": [replace(MENU, ".png`", ".png?v=2`"), replace(MENU, ".wav`", ".wav?v=2`")],
    "repack-images": [repack_images],
    "tag-sounds": [tag_sounds],
    "sprite-sheet": [
        pack_sheet,
        replace(MENU, '"star", "rock", ', ""),
        insert_after(MENU, "preload() {", 'this.load.spritesheet("items", "images/items.png", { frameWidth: 24 });'),
        replace(ROUND, "-12, kind)", '-12, "items", kind === "star" ? 0 : 1)'),
    ],
    "preload-one-more": [
        copy("public/images/rock.png", "public/images/boss.png"),
        replace(MENU, '["sky", ', '["boss", "sky", '),
    ],
    "preload-in-reverse": [replace(MENU, "of IMAGES", "of IMAGES.toReversed()")],
    "reorder-labels": [replace(ROUND, SCORE_LABEL, ""), insert_after(ROUND, '"Get ready!");', SCORE_LABEL)],
    "other-depths": [replace("src/label.js", "setDepth(10)", "setDepth(100)")],
    "sprite-off-screen": [insert_after(ROUND, SKY, 'this.add.image(-100, -100, "rock");')],
    "sprite-behind-sky": [replace(MENU, SKY, 'this.add.image(60, 60, "rock");' + SKY)],
    "keep-one-sound": [
        replace(
            MENU,
            'this.sound.play("start", { volume: 0.5 });',
            'const jingle = this.sound.add("start", { volume: 0.5 }); jingle.play();',
        )
    ],
    "master-volume-makes-up": [
        insert_after(MENU, "create() {", "this.sound.volume = 0.5;"),
        replace(MENU, "volume: 0.5", "volume: 1"),
        replace(ROUND, "volume: 0.5", "volume: 1"),
        replace(ROUND, "volume: 0.4", "volume: 0.8"),
        replace(ROUND, "volume: 0.25", "volume: 0.5"),
    ],
    "save-as-property": [replace(PROGRESS, "localStorage.setItem(KEY, ", "localStorage[KEY] = (")],
    "send-a-request-object": [
        replace(PROGRESS, "await fetch(", "await fetch(new Request("),
        replace(PROGRESS, "lives }),\n  });", "lives }),\n  }));"),
    ],
    "hidden-markup": [insert_after("index.html", "<body>", "<p hidden>Turn your phone round.</p>")],
    "log-the-score": [insert_after(ROUND, "this.score += 100;", 'console.log("score", this.score);')],
    "last-random-draw": [insert_after(ROUND, "`Rank ${rank}`);", "this.nextSeed = Math.random();")],
}
