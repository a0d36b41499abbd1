#!/bin/sh
# Usage: build.sh BUILD_FOLDER [PROGRAM...]
# Builds the shoal command in BUILD_FOLDER, and these programs in BUILD_FOLDER/bench-devices. It
# installs nothing. Exits with 4 if bench_cuda is among them and there is no nvcc.
set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1"
build=$(cd "$1" && pwd)
shift
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export MAKEFLAGS=--silent

nvcc=
case " $* " in *" bench_cuda "*)
    nvcc=$(PATH=${CUDA_HOME:+$CUDA_HOME/bin:}$PATH:/usr/local/cuda/bin command -v nvcc) || {
        echo "nvcc was not found: install the CUDA toolkit, or name its folder in CUDA_HOME" >&2
        exit 4
    }
    ;;
esac

cmake -S "$root" -B "$build" --log-level=WARNING >/dev/null
cmake --build "$build" --parallel "$jobs" --target shoal_cli
[ $# -gt 0 ] || exit 0
cmake -S "$root/bench/devices" -B "$build/bench-devices" --log-level=WARNING \
    -DCMAKE_BUILD_TYPE=Release -DSHOAL_BUILD="$build" -DONEAPI="${SHOAL_ONEAPI:-$build/oneapi}" \
    ${nvcc:+"-DCMAKE_CUDA_COMPILER=$nvcc"}
cmake --build "$build/bench-devices" --parallel "$jobs" --target "$@"
