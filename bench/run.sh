#!/bin/sh
# Installs the peers that are missing, builds shoal and the harness, and runs the driver with this
# script's arguments. Only the report goes to standard output. See docs/bench-sorts.md.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
build=$root/build/bench
peers=${SHOAL_BENCH_PEERS:-$root/build/peers}

"$root/bench/configure.sh" "$build" "$peers" >&2
MAKEFLAGS='' cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >/dev/null

SHOAL_BENCH_LIBRARY=$build/contenders.so PYTHONPATH=$root/bench \
    exec "$peers/venv/bin/python" -m driver "$@"
