import Phaser from "phaser";
import { Menu } from "./menu.js";
import { Round } from "./round.js";

new Phaser.Game({
  type: Phaser.WEBGL,
  width: 400,
  height: 300,
  pixelArt: true,
  banner: false,
  scene: [Menu, Round],
});
