"""Browsers that a person opens, and that no driver controls: the viewer and devices."""
