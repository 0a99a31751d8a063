import Phaser from "phaser";
import { addLabel } from "./label.js";
import { loadProgress } from "./progress.js";

const IMAGES = ["sky", "button", "ship", "ship-hurt", "ship-fire", "star", "rock", "spark"];
const SOUNDS = ["start", "catch", "hit", "music"];

export class Menu extends Phaser.Scene {
  constructor() {
    super("menu");
  }

  preload() {
    for (const name of IMAGES) this.load.image(name, `images/${name}.png`);
    for (const name of SOUNDS) this.load.audio(name, `sounds/${name}.wav`);
  }

  create() {
    this.add.image(200, 150, "sky");
    addLabel(this, 170, 70, "Starfall");
    addLabel(this, 170, 210, `Best ${loadProgress().best}`);
    const button = this.add.image(200, 150, "button").setInteractive();
    button.on("pointerdown", () => button.setTint(0x88ff88));
    button.on("pointerup", () => {
      this.sound.play("start", { volume: 0.5 });
      this.scene.start("round");
    });
  }
}
