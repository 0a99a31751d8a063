"""Writes a replay as a video, with its input drawn on it."""

from ghostplay.video.filming import write_video

__all__ = ["write_video"]
