#!/bin/sh
# Usage: install-oneapi.sh FOLDER
# Installs Intel's DPC++ compiler and its OpenCL runtime for CPUs from conda-forge, unless they are
# there. Where that can't be done, it prints why and exits with 4.
set -eu

[ ! -x "$1/bin/icpx" ] || [ ! -d "$1/etc/OpenCL/vendors" ] || exit 0
if [ "$(uname -m)" != x86_64 ]; then
    echo "Intel's DPC++ needs an x86-64 CPU"
    exit 4
fi
for tool in micromamba mamba conda; do
    if command -v "$tool" >/dev/null; then
        echo "Installing Intel's DPC++ in $1" >&2
        exec "$tool" create --quiet --yes --prefix "$1" --override-channels --channel conda-forge \
            dpcpp_linux-64=2025.3 intel-opencl-rt >&2
    fi
done
echo "installing Intel's DPC++ from conda-forge needs micromamba, mamba or conda"
exit 4
