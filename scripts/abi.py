#!/usr/bin/env python3
"""Usage: abi.py check|record

Compares the C interface with that of the last release, by abidiff, or records it.

Building the libraries with debug information would take minutes, and bring in their private
types. So this builds a stand-in from the public headers and the version scripts: the same
symbols and types, with empty functions. tests/packaging holds the real ones to the same files.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

SOURCE = Path(__file__).resolve().parents[1]
BASELINE = SOURCE / "tests/compatibility/baseline.abi"
VERSION_SCRIPTS = [SOURCE / "src/libshoal.map", SOURCE / "mpi/libshoal_mpi.map"]
HEADERS = sorted((SOURCE / "include/shoal").glob("*.h"))
WITHOUT_PLACES = ["--no-architecture", "--no-corpus-path", "--no-comp-dir-path", "--no-show-locs"]


def find_in_headers(pattern: str) -> list[str]:
    return re.findall(pattern, "".join(path.read_text() for path in HEADERS), re.MULTILINE)


def stand_in_source() -> str:
    """Variables make abidiff see the constants, and the enums that no function names."""
    constants = find_in_headers(r"^#define (SHOAL_(?!VERSION_)\w+) +\d")
    lines = [f"#include <shoal/{path.name}>" for path in HEADERS]
    # An enum for each, since abidiff overlooks a change to a value that two enumerators share.
    lines += [f"enum of_{name} {{is_{name} = {name}}} seen_{name};" for name in constants]
    lines += [f"{name} seen_{name};" for name in find_in_headers(r"^typedef enum (\w+)")]
    lines += [f"{function} {{}}" for function in find_in_headers(r"^SHOAL_API ([^;]+);")]
    return "\n".join(lines) + "\n"


def describe_interface(folder: Path) -> str:
    (folder / "mpi.h").write_text("typedef struct communicator *MPI_Comm;\n")
    (folder / "seen.map").write_text("SEEN { seen_*; };\n")
    (folder / "shoal.c").write_text(stand_in_source())
    scripts = [f"-Wl,--version-script={path}" for path in [*VERSION_SCRIPTS, "seen.map"]]
    build = ["gcc", "-std=c11", "-g", "-shared", "-fPIC", "-I.", f"-I{SOURCE}/include", *scripts]
    subprocess.run([*build, "shoal.c", "-o", "shoal.so"], cwd=folder, check=True)
    describe = ["abidw", *WITHOUT_PLACES, "--no-parameter-names", "--type-id-style", "hash"]
    return subprocess.check_output([*describe, "shoal.so"], cwd=folder, text=True)


def drop_growth(current: ElementTree.Element, released: ElementTree.Element) -> None:
    """Takes out added enumerators, and members at the end of structs that may grow.

    abidiff's own suppression of such members also hides other changes to their struct.
    """
    fixed = find_in_headers(r"never[\s*]+grows\. \*/\ntypedef struct (\w+)")
    for old in released.findall(".//class-decl[@size-in-bits]"):
        for new in current.findall(f".//class-decl[@name='{old.get('name')}']"):
            if len(new) > len(old) and new.get("name") not in fixed:
                new[:] = new[: len(old)]
                new.set("size-in-bits", old.attrib["size-in-bits"])
    names = {each.get("name") for each in released.iter("enumerator")}
    for enum in current.iter("enum-decl"):
        enum[:] = [each for each in enum if each.tag != "enumerator" or each.get("name") in names]


def check(folder: Path) -> int:
    current = ElementTree.fromstring(describe_interface(folder))
    drop_growth(current, ElementTree.parse(BASELINE).getroot())
    ElementTree.ElementTree(current).write(folder / "current.abi")
    # A renamed member is "harmless" to binaries, but not to their source.
    options = ["--harmless", "--no-added-syms", "--no-default-suppression"]
    if subprocess.call(["abidiff", *options, str(BASELINE), str(folder / "current.abi")]) != 0:
        print("This breaks programs of the last release: see docs/compatibility.md")
        return 1
    print("The C interface keeps all of the last release's")
    return 0


def main() -> int:
    if sys.argv[1:] not in (["check"], ["record"]):
        print(__doc__, file=sys.stderr)
        return 2
    with tempfile.TemporaryDirectory() as folder:
        if sys.argv[1] == "check":
            return check(Path(folder))
        BASELINE.write_text(describe_interface(Path(folder)))
        return 0


if __name__ == "__main__":
    sys.exit(main())
