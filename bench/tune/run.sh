#!/bin/sh
# Usage: run.sh BUILD_FOLDER [kernels | sorts | all]
# Builds the tuner's benchmark and runs it. Only the report goes to standard output.
set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
build=$1
shift
{
    "$root/scripts/install-packages.sh" cmake make g++ pocl-opencl-icd
    cmake -S "$root" -B "$build" --log-level=WARNING
    cmake --build "$build" --target bench_tune
} >&2

# Empty caches, since a user's first search pays for compiling out of its budget.
caches=$(mktemp -d)
trap 'rm -rf "$caches"' EXIT
SHOAL_CACHE_DIR=$caches/shoal POCL_CACHE_DIR=$caches/pocl "$build/bench_tune" "$@"
