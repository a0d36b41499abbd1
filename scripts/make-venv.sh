#!/bin/sh
# Usage: make-venv.sh FOLDER REQUIREMENTS_FILE
# Makes a Python virtual environment unless it exists, and installs the requirements into it.
set -eu

if [ ! -x "$1/bin/pip" ]; then
    python3 -c 'import ensurepip, venv' 2>/dev/null ||
        "$(dirname "$0")/install-packages.sh" python3 python3-venv
    python3 -m venv --clear "$1"
fi
"$1/bin/python" -m pip install --quiet --disable-pip-version-check --requirement "$2"
