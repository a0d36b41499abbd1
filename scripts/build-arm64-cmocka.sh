#!/bin/sh
# Usage: build-arm64-cmocka.sh PREFIX
# Cross-compiles the distribution's source package of cmocka into PREFIX. Ubuntu's mirrors for
# x86-64 have no arm64 binaries, but all have sources. apt's state is private: the system's is
# left as it is, and root is not needed.
set -eu

prefix=$(realpath --canonicalize-missing "$1")
toolchain=$(realpath "$(dirname "$0")/../cmake/aarch64.cmake")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p sources lists/partial cache source

for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.list /etc/apt/sources.list.d/*.sources
do
    [ ! -f "$file" ] ||
        sed -e '/^deb-src /d' -e 's/^deb /deb-src /' -e 's/^Types:.*/Types: deb-src/' "$file" \
            >"sources/${file##*/}"
done

private_apt_get() {
    apt-get -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$work/sources" \
        -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work/cache" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}
# Third-party repositories may have no sources, which fails the update but not the download.
private_apt_get update || true
private_apt_get source --download-only cmocka
tar --extract --file cmocka_*.orig.tar.?z --directory source --strip-components 1

cmake -S source -B build --log-level=WARNING -Wno-dev -DCMAKE_TOOLCHAIN_FILE="$toolchain" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib \
    -DWITH_EXAMPLES=OFF
cmake --build build --target install
