"""Sizes past which Ghostplay refuses. `docs/limits.md` lists them, with those that the runtime holds."""

CONFIG_BYTES = 4 << 20
TRACE_BYTES = 256 << 20
GOLDEN_BYTES = 256 << 20
SOURCE_BYTES = 128 << 20
FRAMES = 24 * 60 * 60 * 60
RANDOM_POSITION = 1 << 28
VIEWPORT_SIDE = 8192
IMAGE_PIXELS = 40_000_000
