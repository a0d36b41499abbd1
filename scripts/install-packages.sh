#!/bin/sh
# Usage: install-packages.sh PACKAGE...
# Installs those of the Debian or Ubuntu packages that are missing, as root or by sudo.
set -eu

if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    echo "This system has no apt, so going on in the hope that it has the likes of: $*" >&2
    exit 0
fi

installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n')
for package; do
    shift
    echo "$installed" | grep -qxF "installed $package" || set -- "$@" "$package"
done
[ $# -gt 0 ] || exit 0

if [ "$(id -u)" -eq 0 ]; then
    as_root=
elif command -v sudo >/dev/null && { sudo -n true 2>/dev/null || { [ -t 0 ] && sudo -v; }; }; then
    as_root=sudo
else
    echo "Packages are missing. As root, run: apt-get update && apt-get install $*" >&2
    exit 1
fi

apt_get() {
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@"
}

echo "Installing $*" >&2
# One unreachable source fails the update, but seldom the installation.
apt_get update || true
apt_get install --yes --no-install-recommends "$@"
