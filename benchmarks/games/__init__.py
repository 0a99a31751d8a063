"""Two small games, each with one play and a table of commits, for `commits.py`."""
