"""`make bench`: speed and memory, measured and never asserted."""
