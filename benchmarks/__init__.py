"""Side-by-side benchmarks of Archipel and its peers. See docs/benchmarks.md."""
