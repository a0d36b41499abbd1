#!/bin/sh
# Runs clang-tidy on the benchmarks. It installs no peer of the sorts, since that takes minutes: a
# contender whose peer is missing is skipped, and after a run of `make bench` none is.
set -eu
cd "$(dirname "$0")/.."

clang-tidy --quiet bench/kernels/*.c -- -std=c11 -fopenmp -Iinclude -D_GNU_SOURCE \
    -DCL_TARGET_OPENCL_VERSION=120 -fno-caret-diagnostics

peers=${SHOAL_BENCH_PEERS:-build/peers}
set -- -std=c++17 -I. -Iinclude '-DCOMPILER=""' -DCL_TARGET_OPENCL_VERSION=120 \
    -isystem "$peers/highway/include" -isystem "$peers/venv/include" \
    -isystem "$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')" \
    -isystem "$(python3 -c 'import numpy; print(numpy.get_include())')"

lacks_peer() {
    case $(basename "$1" .cc) in
    ipp | ips4o | numpy | onedpl | opencl | pdqsort | vqsort) ! clang++ -E "$@" >/dev/null 2>&1 ;;
    *) false ;;
    esac
}

# In its deep mode, the analyser spends a minute inside the peers' own templates.
for file in bench/contenders/*.cc bench/devices/*.cc; do
    if lacks_peer "$file" "$@"; then
        echo "Skipping $file: its peer is not installed" >&2
    else
        echo "$file"
    fi
done | xargs -P "${CMAKE_BUILD_PARALLEL_LEVEL:-1}" -I FILE \
    clang-tidy --quiet FILE -- "$@" -fno-caret-diagnostics \
    -Xclang -analyzer-config -Xclang mode=shallow
