#!/bin/sh
# Usage: run.sh BUILD_FOLDER [--log-keys N] [--rounds N]
# Installs the peers that are missing, builds the benchmarks of the device sorts, and runs them.
# Only the report goes to standard output. See docs/bench.md.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
scripts=$here/../../scripts
mkdir -p "$1"
build=$(cd "$1" && pwd)
shift
programs=$build/bench-devices
oneapi=${SHOAL_ONEAPI:-$build/oneapi}
export POCL_CACHE_DIR="$programs/cache/pocl" SHOAL_CACHE_DIR="$programs/cache/shoal"

"$scripts/install-packages.sh" cmake make g++ libboost-dev ocl-icd-opencl-dev pocl-opencl-icd >&2
"$here/build.sh" "$build" bench_cpu bench_opencl >&2

no_intel=$("$scripts/install-oneapi.sh" "$oneapi") || [ $? -eq 4 ]
if [ -z "$no_intel" ]; then
    if [ ! -d "$oneapi/onedpl/include/oneapi/dpl" ]; then
        "$scripts/make-venv.sh" "$oneapi/onedpl" "$here/requirements.txt" >&2
    fi
    "$here/build.sh" "$build" bench_intel >&2
fi

no_cuda="no NVIDIA GPU can run kernels here; \`shoal devices\` says why"
if "$build/shoal" bench --device cuda --sizes 1 --repeats 1 >/dev/null 2>&1; then
    no_cuda=
    "$here/build.sh" "$build" bench_cuda >&2 || no_cuda="it could not be built"
fi

"$programs/bench_cpu" --heading "$@"
"$programs/bench_opencl" "$@"
[ -n "$no_intel" ] ||
    OCL_ICD_VENDORS=$oneapi/etc/OpenCL/vendors LD_LIBRARY_PATH=$oneapi/lib "$programs/bench_intel" "$@"
[ -n "$no_cuda" ] || "$programs/bench_cuda" "$@"

echo
echo "A ratio is the median over the rounds, against the fastest peer. Every result was verified."
[ -z "$no_intel" ] || echo "SKIPPED Intel's OpenCL runtime and oneDPL: $no_intel"
[ -z "$no_cuda" ] || echo "SKIPPED CUB: $no_cuda"
