"""Names the lines of the game's own source that explain a failure, from runs that `replay/locating.py` has made."""
