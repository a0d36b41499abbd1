#!/bin/sh
# Installs the Python package as a user would, and runs python.py with this script's arguments.
# Only the report goes to standard output. See docs/bench.md.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
venv=${SHOAL_BENCH_PEERS:-$root/build/peers}/python

{
    "$root/scripts/install-packages.sh" cmake make gcc libc6-dev python3-dev
    "$root/scripts/make-venv.sh" "$venv" "$root/bench/requirements.txt"
    SKBUILD_BUILD_DIR=$root/build/bench-python "$venv/bin/pip" install --quiet \
        --disable-pip-version-check "$root"
} >&2

exec "$venv/bin/python" "$root/bench/python.py" "$@"
