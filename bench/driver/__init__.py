"""Times shoal beside its peers. bench/run.sh starts it; docs/bench-sorts.md is its manual."""
