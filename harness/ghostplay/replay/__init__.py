"""Runs replays in browsers, and gathers the evidence for their verdicts and goldens."""
