"""Two small games, each with one play and tables of commits, for `commits.py` and `repairs.py`."""
