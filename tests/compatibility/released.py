"""The lists in names/: what has been released, one promise a line."""

import os
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


def assert_keeps(list_name, subject, names):
    """`names` has all that is listed for the subject. SHOAL_RECORD=1 first lists any others."""
    path = HERE / "names" / f"{list_name}.txt"
    lines = set(path.read_text().splitlines())
    present = {f"{subject}: {name}" for name in names}
    if os.environ.get("SHOAL_RECORD") == "1":
        lines |= present
        path.write_text("".join(f"{line}\n" for line in sorted(lines)))
    released = {line for line in lines if line.startswith(f"{subject}: ")}
    assert released, f"{path.name} lists nothing for {subject}"
    assert sorted(released - present) == [], "released, so it must stay: see docs/compatibility.md"
