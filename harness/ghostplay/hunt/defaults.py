"""What the API and the commands both assume. It imports nothing, so that `--help` stays quick."""

SEED = 1
CHECK_RUNS = 3
CHAOS_RUNS = 16
FUZZ_RUNS = 120
SHRINK_RUNS = 1000
FINDING_SHRINK_RUNS = 150
FAULTS = ("network", "uneven", "stall", "rate", "hide", "reload", "double", "cancel", "storage", "context")
