#!/bin/sh
# Installs the peers that are missing, builds shoal and the harness, and runs the driver with this
# script's arguments. Only the report goes to standard output. See docs/bench.md.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
build=$root/build/bench
mkdir -p "$build" "${SHOAL_BENCH_PEERS:=$root/build/peers}"
peers=$(cd "$SHOAL_BENCH_PEERS" && pwd)

fail() {
    printf 'bench: %s\n' "$*" >&2
    exit 3
}

install_highway() {
    [ -e "$peers/highway/lib/libhwy_contrib.so" ] && return
    for tool in micromamba mamba conda; do
        if command -v "$tool" >/dev/null; then
            "$tool" create --quiet --yes --prefix "$peers/highway" --override-channels \
                --channel conda-forge 'libhwy>=1.4' || fail "$tool could not install libhwy 1.4"
            return
        fi
    done
    fail "VQSort 1.4 comes from conda-forge: install micromamba, mamba or conda, and run this" \
        "again. The older libhwy of Debian and Ubuntu is too slow to be a fair peer."
}

install_python_packages() {
    cmp -s "$root/bench/requirements.txt" "$peers/venv/requirements.txt" && return
    "$root/scripts/make-venv.sh" "$peers/venv" "$root/bench/requirements.txt" ||
        fail "pip could not install bench/requirements.txt, which needs Python 3.11 or later"
    cp "$root/bench/requirements.txt" "$peers/venv/"
}

configure() {
    [ -e "$build/Makefile" ] && [ "$(cat "$build/peers-folder" 2>/dev/null)" = "$peers" ] && return
    rm -f "$build/CMakeCache.txt"
    cmake -S "$root/bench" -B "$build" -G 'Unix Makefiles' -DCMAKE_BUILD_TYPE=Release \
        -DPEERS="$peers" --log-level=WARNING
    printf '%s\n' "$peers" >"$build/peers-folder"
}

{
    "$root/scripts/install-packages.sh" cmake make g++ python3-dev libips4o-dev libboost-dev
    install_highway
    install_python_packages
    configure
    MAKEFLAGS=--silent cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
} >&2

SHOAL_BENCH_LIBRARY=$build/contenders.so PYTHONPATH=$root/bench \
    exec "$peers/venv/bin/python" -m driver "$@"
