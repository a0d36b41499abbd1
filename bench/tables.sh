#!/bin/sh
# Installs DuckDB if it is missing, builds the command, and runs the first argument, tables.py or
# external.py, with the others. Only the report goes to standard output. See docs/bench.md.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
build=$root/build/bench-tables
venv=${SHOAL_BENCH_PEERS:-$root/build/peers}/duckdb

{
    "$root/scripts/install-packages.sh" cmake make gcc libc6-dev
    "$root/scripts/make-venv.sh" "$venv" "$root/bench/tables-requirements.txt"
    cmake -S "$root" -B "$build" -DSHOAL_BUILD_TESTS=OFF --log-level=WARNING
} >&2
MAKEFLAGS='' cmake --build "$build" --target shoal_cli \
    --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >/dev/null

script=$1
shift
exec "$venv/bin/python" -B "$root/bench/$script" --shoal "$build/shoal" "$@"
