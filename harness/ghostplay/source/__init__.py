"""The game's own source: where a place in what was served comes from, and which lines have changed."""
