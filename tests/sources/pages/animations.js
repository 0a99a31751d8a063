const CSS_EVENTS = "animationstart animationiteration animationend animationcancel";
const TRANSITION_EVENTS = "transitionrun transitionstart transitionend transitioncancel";
const leftOf = (box) => Math.round(Number.parseFloat(getComputedStyle(box).left));
const slide = (timing) => add("div", { className: "box" }).animate({ left: ["0px", "100px"] }, timing);

function glider() {
  const box = add("div", { className: "box glides" });
  leftOf(box);
  return box;
}

let loads = 0;

/** A slow image lets the browser draw some frames of its own among them, which must change nothing. */
async function frames(count) {
  for (let done = 0; done < count; done++) {
    if (done === count - 1) new Image().src = `/made/red.png?wait=0.04&${loads++}`;
    await frame();
  }
}

tamed("one that starts while the page loads begins at the first frame", 33, async () => {
  await frames(3);
  return Math.round(self.endedAt);
});

tamed("a transition that replaces another starts where that one was", true, async () => {
  const before = getComputedStyle(self.fader).opacity;
  self.fader.style.opacity = 0;
  const after = getComputedStyle(self.fader).opacity;
  self.fader.remove();
  return Math.abs(after - before) < 0.00001;
});

tamed("a CSS animation is where the clock has it, and ends on time", [50, 100], async () => {
  const box = add("div", { className: "box", style: "animation: slide 200ms linear" });
  await frames(6);
  return [leftOf(box), await timed(() => next(box, "animationend"))];
});

check(
  "a CSS animation tells of its start, rounds and end",
  [["animationstart", "animationiteration", "animationend"], "slide", 0.6, true],
  async () => {
    const box = add("div", { className: "box", style: "animation: slide 300ms 50ms 2" });
    const events = heard(box, CSS_EVENTS);
    const event = await next(document.body, "animationend");
    return [events, event.animationName, Math.round(event.elapsedTime * 10) / 10, event instanceof AnimationEvent];
  },
);

check("a pseudo-element's animation ends, and the old event name is heard", "::after", async () => {
  return (await next(add("div", { className: "marked" }), "webkitAnimationEnd")).pseudoElement;
});

check("a CSS animation that is taken away is cancelled", ["animationstart", "animationcancel"], async () => {
  const box = add("div", { className: "box", style: "animation: slide 9s" });
  const events = heard(box, CSS_EVENTS);
  await next(box, "animationstart");
  box.style.animation = "none";
  await next(box, "animationcancel");
  return events;
});

tamed("a CSS animation pauses and goes on", [25, 50], async () => {
  const box = add("div", { className: "box", style: "animation: slide 200ms linear" });
  const seen = [];
  await frames(3);
  for (const state of ["paused", "running"]) {
    box.style.animationPlayState = state;
    await frames(3);
    seen.push(leftOf(box));
  }
  return seen;
});

check("a CSS animation that a script finishes tells of its end", ["animationstart", "animationend"], async () => {
  const box = add("div", { className: "box", style: "animation: slide 9s" });
  const events = heard(box, CSS_EVENTS);
  await next(box, "animationstart");
  box.getAnimations()[0].finish();
  await next(box, "animationend");
  return events;
});

check(
  "a transition runs to its end",
  [["transitionrun", "transitionstart", "transitionend"], "left", 100],
  async () => {
    const box = glider();
    const events = heard(box, TRANSITION_EVENTS);
    box.classList.add("there");
    const { propertyName } = await next(box, "transitionend");
    return [events, propertyName, leftOf(box)];
  },
);

tamed("a transition that turns back takes as long as it had run", [50, 100, 0], async () => {
  const box = glider();
  box.classList.add("there");
  await frames(6);
  const turned = leftOf(box);
  box.classList.remove("there");
  return [turned, await timed(() => next(box, "transitionend")), leftOf(box)];
});

tamed("a ticked box starts a transition", 200, async () => {
  const [tick, box] = [add("input", { type: "checkbox" }), glider()];
  await frames(2);
  tick.click();
  return timed(() => next(box, "transitionend"));
});

tamed("a Web Animation follows the clock", [100, 50, "running", 100, "finished"], async () => {
  const animation = slide(200);
  await frames(6);
  const midway = [Math.round(animation.currentTime), leftOf(animation.effect.target), animation.playState];
  return [...midway, await timed(() => animation.finished), animation.playState];
});

check("a Web Animation finishes once, however short", [["finish"], ["finish"], ["finish"]], async () => {
  const animations = [slide(0), slide(50), slide(9000)];
  const events = animations.map((animation) => heard(animation, "finish cancel"));
  animations[2].finish();
  await next(animations[1], "finish");
  await frames(3);
  return events;
});

tamed("a cancelled Web Animation rejects", ["AbortError", "cancel", null], async () => {
  const animation = slide(9000);
  const { finished } = animation;
  await frame();
  animation.cancel();
  const cancelled = next(animation, "cancel");
  return [await failure(() => finished), (await cancelled).type, animation.currentTime];
});

tamed("rate, seeking, pausing and reversing keep to the clock", [100, 50, 42, 117, 200, 100], async () => {
  const animation = slide({ duration: 200, fill: "both" });
  const rest = () => timed(() => next(animation, "finish"));
  animation.playbackRate = 2;
  const seen = [await rest()];
  animation.currentTime = 100;
  seen.push(await rest());
  animation.playbackRate = 1;
  animation.play();
  await frames(6);
  animation.pause();
  await frames(6);
  seen.push(leftOf(animation.effect.target));
  animation.play();
  seen.push(await rest());
  animation.reverse();
  seen.push(await rest());
  animation.playbackRate = 1;
  animation.startTime = document.timeline.currentTime - 100;
  return [...seen, await rest()];
});

tamed("the timeline is the frame's time", [true, true], async () => {
  const time = await frame();
  const animation = slide(200);
  await animation.ready;
  return [document.timeline.currentTime === time, animation.startTime === time];
});

check("a transition in a shadow root ends once", ["transitionend"], async () => {
  const root = add("div").attachShadow({ mode: "open" });
  root.innerHTML = '<p style="opacity: 1; transition: opacity 50ms">';
  const [box, events] = [root.firstChild, heard(root, "transitionend")];
  await frames(2);
  box.style.opacity = 0;
  await next(box, "transitionend");
  await frames(2);
  return events;
});

check("an animation that follows the scrolling is left alone", true, async () => {
  const box = add("div", { className: "box", style: "animation: slide 1ms; animation-timeline: scroll()" });
  await frames(2);
  box.remove();
  return true;
});
