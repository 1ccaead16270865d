"""pairsmith generates pairing code from a curve spec. Every module here is private."""

import gc

# The searches keep millions of objects alive. At its usual pace the collector takes a quarter of the time.
gc.set_threshold(500_000, 50)
