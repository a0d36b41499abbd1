#!/bin/sh
# Usage: build-and-test.sh BUILD_FOLDER [CTEST_ARGUMENT...]
# Builds a configured folder, runs its tests, and lists the cases that were skipped. ONLY_TARGET
# names the one target to build.
set -eu

cmake --build "$1" --target "${ONLY_TARGET:-all}"
cd "$1"
shift
# Sanitizers before GCC 14 crash at start-up where the kernel randomises 32 address bits.
launcher=
if grep -qE '^SHOAL_(SANITIZE|FUZZ):STRING=.' CMakeCache.txt && setarch -R true 2>/dev/null; then
    launcher="setarch -R"
fi
$launcher ctest --output-on-failure --no-tests=error --timeout 900 \
    --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-1}" "$@"
grep -E '^(SKIPPED|\[  SKIPPED \] [a-z])' Testing/Temporary/LastTest.log | sort -u
