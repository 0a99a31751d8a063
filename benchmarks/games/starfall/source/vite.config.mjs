export default {
  base: "./",
  logLevel: "error",
  build: { minify: true, reportCompressedSize: false },
};
