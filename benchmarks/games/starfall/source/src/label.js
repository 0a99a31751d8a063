// The size is fixed, so that the layout does not depend on the machine's fonts.
const STYLE = {
  font: "16px sans-serif",
  fixedWidth: 130,
  fixedHeight: 22,
  metrics: { ascent: 16, descent: 5, fontSize: 21 },
};

export function addLabel(scene, x, y, text) {
  return scene.add.text(x, y, text, STYLE).setDepth(10);
}
