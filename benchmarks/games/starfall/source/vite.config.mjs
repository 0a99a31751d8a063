export default {
  base: "./",
  logLevel: "error",
  build: { minify: true, sourcemap: true, reportCompressedSize: false },
};
