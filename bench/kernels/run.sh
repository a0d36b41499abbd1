#!/bin/sh
# Installs the peers that are missing, builds shoal and the benchmark of kernels, and runs it with
# this script's arguments. Only the report goes to standard output. See docs/bench.md.
set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
build=$root/build/bench-kernels

{
    "$root/scripts/install-packages.sh" cmake make g++ libck-dev ocl-icd-opencl-dev pocl-opencl-icd
    cmake -S "$root/bench/kernels" -B "$build" -G 'Unix Makefiles' -DCMAKE_BUILD_TYPE=Release \
        --log-level=WARNING
    MAKEFLAGS=--silent cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
} >&2

SHOAL_CACHE_DIR=$build/cache/shoal POCL_CACHE_DIR=$build/cache/pocl exec "$build/bench_kernels" "$@"
