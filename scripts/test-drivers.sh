#!/bin/sh
# Usage: test-drivers.sh BUILD_FOLDER
# Runs the conformance suite and the examples under Oclgrind, and on Intel's OpenCL runtime for CPUs.
set -eu

build=$(realpath "$1")
intel=$build/intel-opencl

# Usage: test_driver NAME TESTS VARIABLE=VALUE...
test_driver() {
    name=$1
    tests=$2
    shift 2
    echo "== $name"
    env SHOAL_TEST_DRIVER="$name" "$@" \
        ctest --output-on-failure --no-tests=error --timeout 600 --tests-regex "$tests"
    grep -E '^(SKIPPED|[0-9]+ passed)' Testing/Temporary/LastTest.log
}

cmake --build "$build" --target shoal_cli example_vector_add example_bitonic_sort example_buffer_sort opencl_tests
cd "$build"

# Oclgrind exits with 0 even after a fault, so the tests demand that nothing is printed.
oclgrind_library=$(find /usr/lib /usr/local/lib -name liboclgrind-rt-icd.so -print -quit)
if [ -n "$oclgrind_library" ]; then
    mkdir -p "$build/oclgrind"
    echo "$oclgrind_library" >"$build/oclgrind/oclgrind.icd"
    test_driver Oclgrind '^run$' OCL_ICD_VENDORS="$build/oclgrind" OCLGRIND_DATA_RACES=1
else
    echo "SKIPPED Oclgrind: it is not installed"
fi

if [ "$(uname -m)" != x86_64 ]; then
    echo "SKIPPED Intel's OpenCL runtime: it needs an x86-64 CPU"
elif [ ! -d "$intel/etc/OpenCL/vendors" ] && ! command -v micromamba >/dev/null; then
    echo "SKIPPED Intel's OpenCL runtime: installing it from conda-forge needs micromamba"
else
    [ -d "$intel/etc/OpenCL/vendors" ] ||
        micromamba create --quiet --yes --prefix "$intel" --override-channels \
            --channel conda-forge intel-opencl-rt
    test_driver Intel '^run$|^opencl_' OCL_ICD_VENDORS="$intel/etc/OpenCL/vendors"
fi
