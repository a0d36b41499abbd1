#!/bin/sh
# Usage: test-sycl.sh BUILD_FOLDER
# Installs Intel's DPC++, builds examples/sycl_sort.cpp with it, and runs that on Intel's OpenCL
# runtime for CPUs.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
build=$(realpath "$1")
oneapi=${SHOAL_ONEAPI:-$build/oneapi}
example=$build/examples/sycl_sort

reason=$("$root/scripts/install-oneapi.sh" "$oneapi") || [ $? -eq 4 ]
if [ -n "$reason" ]; then
    echo "SKIPPED the SYCL example: $reason"
    exit 0
fi

cmake --build "$build" --target shoal_static
"$oneapi/bin/icpx" -fsycl -O2 -Wall -Wextra -Werror -I"$root/include" \
    "$root/examples/sycl_sort.cpp" "$build/src/libshoal.a" -L"$oneapi/lib" -lOpenCL -o "$example"

# Usage: expect HOW [ARGUMENT]
expect() {
    how=$1
    shift
    output=$(OCL_ICD_VENDORS=$oneapi/etc/OpenCL/vendors LD_LIBRARY_PATH=$oneapi/lib \
        SHOAL_CACHE_DIR=$build/cache "$example" "$@")
    echo "$output"
    for memory in malloc_shared malloc_device; do
        echo "$output" | grep -qx "$memory: sorted $how" || {
            echo "FAILED: $memory was not sorted $how" >&2
            exit 1
        }
    done
}

expect "in place"
expect "through a copy" --copy
