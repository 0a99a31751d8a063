"""Holds a run to a recording's route: whether it still gets where it did, and ends as it did."""
