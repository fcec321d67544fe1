"""Each peer's way to do each job, the fastest that we found."""

THREADS = 2
"""Both sides get this many threads, unless the peer has only one. Then so has Archipel."""
