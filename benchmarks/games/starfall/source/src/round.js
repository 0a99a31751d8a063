import Phaser from "phaser";
import { addLabel } from "./label.js";
import { saveProgress, sendScore } from "./progress.js";

const ROUND_MS = 4500;
const SHIP_Y = 260;
const REACH = 50;

export class Round extends Phaser.Scene {
  score = 0;
  lives = 5;
  dropped = 0;
  falling = [];

  constructor() {
    super("round");
  }

  create() {
    this.add.image(200, 150, "sky");
    this.ship = this.add.image(200, SHIP_Y, "ship").setDepth(2);
    this.scoreLabel = addLabel(this, 8, 6, "Score 0");
    this.livesLabel = addLabel(this, 330, 6, "Lives 5");
    this.message = addLabel(this, 160, 120, "Get ready!");
    this.time.delayedCall(600, () => this.message.setText(""));
    this.cursors = this.input.keyboard.createCursorKeys();
    this.music = this.sound.add("music", { loop: true, volume: 0.25 });
    this.music.play();
    this.dropper = this.time.addEvent({ delay: 250, loop: true, callback: () => this.dropItem() });
    this.time.delayedCall(ROUND_MS, () => this.finish());
  }

  dropItem() {
    const kind = ++this.dropped % 3 === 0 ? "rock" : "star";
    const sprite = this.add.image(Phaser.Math.Between(80, 320), -12, kind).setDepth(1);
    this.falling.push({ kind, sprite, speed: Phaser.Math.Between(4, 6) });
  }

  update() {
    const { left, right } = this.cursors;
    this.ship.x = Phaser.Math.Clamp(this.ship.x + 3 * (right.isDown - left.isDown), 40, 360);
    for (const item of this.falling) this.fall(item);
    this.falling = this.falling.filter(({ sprite }) => sprite.active);
  }

  fall({ kind, sprite, speed }) {
    sprite.y += speed;
    const touches = Math.abs(sprite.x - this.ship.x) < REACH && Math.abs(sprite.y - SHIP_Y) < 16;
    if (touches && kind === "star") this.catchStar();
    if (touches && kind === "rock") this.takeHit();
    if (touches || sprite.y > 312) sprite.destroy();
  }

  catchStar() {
    this.score += 100;
    this.scoreLabel.setText(`Score ${this.score}`);
    this.sound.play("catch", { volume: 0.4, rate: 1 + this.score / 2000 });
    const spark = this.add.image(this.ship.x, SHIP_Y - 6, "spark").setDepth(3);
    this.tweens.add({ targets: spark, alpha: 0, duration: 150, onComplete: () => spark.destroy() });
  }

  takeHit() {
    this.livesLabel.setText(`Lives ${--this.lives}`);
    this.sound.play("hit", { volume: 0.5 });
    this.ship.setTexture("ship-hurt");
    this.time.delayedCall(120, () => this.ship.setTexture("ship"));
  }

  async finish() {
    this.dropper.remove();
    this.music.stop();
    for (const { sprite } of this.falling.splice(0)) sprite.destroy();
    this.ship.setTexture("ship-fire");
    saveProgress(this.score);
    const { rank } = await sendScore(this.score, this.lives);
    this.message.setText(`Rank ${rank}`);
  }
}
