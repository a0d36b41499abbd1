"""Times shoal beside its peers. bench/run.sh starts it; docs/bench.md is its manual."""
