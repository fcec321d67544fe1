"""Each peer's way to do each job, the fastest that we found."""

THREADS = 2
"""Both sides of every comparison get this many threads."""
