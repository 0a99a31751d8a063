const newContext = () => document.createElement("canvas").getContext("webgl2");

tamed("a fence has passed in the next frame, and not before", [false, false, true, true], async () => {
  const gl = newContext();
  const sync = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  const passed = () => [
    gl.clientWaitSync(sync, 0, 0) !== gl.TIMEOUT_EXPIRED,
    gl.getSyncParameter(sync, gl.SYNC_STATUS) === gl.SIGNALED,
  ];
  const before = passed();
  await frame();
  return [...before, ...passed()];
});

tamed("a query has its result in the next frame, and not before", [false, true, 0], async () => {
  const gl = newContext();
  const query = gl.createQuery();
  gl.beginQuery(gl.ANY_SAMPLES_PASSED, query);
  gl.endQuery(gl.ANY_SAMPLES_PASSED);
  const isAvailable = () => gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE);
  const before = isAvailable();
  await frame();
  return [before, isAvailable(), Number(gl.getQueryParameter(query, gl.QUERY_RESULT))];
});

check("a lost context comes back only if the game has asked for that", [false, true], async () => {
  const contexts = [newContext(), newContext()];
  const extensions = contexts.map((gl) => gl.getExtension("WEBGL_lose_context"));
  contexts[0].canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  for (const extension of extensions) extension.loseContext();
  await Promise.all(contexts.map(({ canvas }) => next(canvas, "webglcontextlost")));
  await sleep(20);
  for (const gl of contexts) gl.clear(gl.COLOR_BUFFER_BIT);
  for (const extension of extensions) extension.restoreContext();
  await next(contexts[0].canvas, "webglcontextrestored");
  await sleep(20);
  return contexts.map((gl) => gl.isContextLost());
});
