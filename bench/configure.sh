#!/bin/sh
# Usage: configure.sh BUILD_FOLDER PEERS_FOLDER
# Installs the peers that are missing, and configures the harness's build. Exits with 3 if a peer
# can't be had.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
build=$1
mkdir -p "$build" "$2"
peers=$(cd "$2" && pwd)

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
    echo "Building shoal and the harness in $build"
    rm -f "$build/CMakeCache.txt"
    cmake -S "$root/bench" -B "$build" -G 'Unix Makefiles' -DCMAKE_BUILD_TYPE=Release \
        -DPEERS="$peers" --log-level=WARNING >/dev/null
    printf '%s\n' "$peers" >"$build/peers-folder"
}

install_highway
"$root/scripts/install-packages.sh" cmake make g++ python3-dev libips4o-dev libboost-dev
install_python_packages
configure
