"""What the installed libraries export and need."""

import re

from commands import run


def globals_in(library, *options):
    listing = run("nm", "--defined-only", "--extern-only", "--portability", *options, library)
    return {line.split()[0] for line in listing.splitlines() if line and not line.endswith(":")}


def exports_of(library, version):
    """The library's symbols, which must all have a version that matches the pattern."""
    symbols = globals_in(library, "--dynamic", "--with-symbol-versions")
    assert [each for each in symbols if not re.fullmatch(rf"(\w+@@)?{version}", each)] == []
    return {each.split("@")[0] for each in symbols if not re.match(version, each)}


def test_shared_library_has_the_major_version_in_its_name(libdir):
    assert "Library soname: [libshoal.so.1]" in run("readelf", "-d", libdir / "libshoal.so.1")


def test_shared_library_exports_exactly_the_public_functions(prefix, libdir):
    paths = (prefix / "include/shoal").glob("*.h")
    headers = "".join(path.read_text() for path in paths if path.name != "mpi.h")
    declared = set(re.findall(r"^SHOAL_API [^(;]*\b(shoal_\w+)\(", headers, re.MULTILINE))
    assert "shoal_sort" in declared
    assert exports_of(libdir / "libshoal.so", r"SHOAL_1\.\d+") == declared


def test_archive_defines_only_prefixed_globals(libdir):
    names = globals_in(libdir / "libshoal.a")
    assert "shoal_sort" in names
    assert {name for name in names if not name.startswith("shoal_")} == set()


def test_shared_library_needs_only_libc(libdir):
    needed = re.findall(r"\(NEEDED\).*\[(.*)\]", run("readelf", "-d", libdir / "libshoal.so"))
    assert "libc.so.6" in needed
    assert [name for name in needed if not re.match(r"libc\.|libpthread\.|libdl\.|ld-", name)] == []


def test_library_cannot_print_exit_or_abort(libdir):
    listing = run("nm", "--dynamic", "--undefined-only", libdir / "libshoal.so")
    imported = set(re.findall(r" U (\w+)", listing))
    assert "pthread_create" in imported
    printing = {"stdout", "stderr", "printf", "__printf_chk", "puts", "putchar", "perror"}
    assert imported & (printing | {"exit", "_exit", "abort", "__assert_fail"}) == set()


def test_command_and_pkg_config_agree_on_the_version(prefix, libdir):
    version = run("pkg-config", "--modversion", "shoal", PKG_CONFIG_PATH=libdir / "pkgconfig")
    assert version.strip() in run(prefix / "bin/shoal", "--version").split()
