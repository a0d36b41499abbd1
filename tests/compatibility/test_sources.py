"""Names that programs use, but that abidiff can't see."""

import re

from released import ROOT, assert_keeps

HEADERS = list(ROOT.glob("include/shoal/*.h"))


def test_headers():
    assert_keeps("sources", "header", [path.name for path in HEADERS])


def test_macros_and_inline_functions():
    text = "".join(path.read_text() for path in HEADERS)
    macros = re.findall(r"(?m)^#define (SHOAL_\w+)[ (]", text)
    functions = re.findall(r"(?m)^static inline \w+ (\w+\(.*\))$", text)
    names = [name for name in macros + functions if "private" not in name.lower()]
    assert_keeps("sources", "C", set(names) - {"SHOAL_API"})


def test_environment_variables():
    """tests/docs holds that page to what the code reads."""
    page = (ROOT / "docs/environment.md").read_text()
    assert_keeps("sources", "environment", re.findall(r"SHOAL_\w+", page))
