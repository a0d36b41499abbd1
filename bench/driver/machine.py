"""The facts that a reader needs beside the figures."""

import os
import platform
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from .contenders import is_bare, maker
from .native import Library


def cpu_model() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    facts = dict(re.split(r"\s*:\s*", line, maxsplit=1) for line in lines if ":" in line)
    if "model name" not in facts:
        return f"{platform.machine()}, part {facts.get('CPU part', 'unknown')}"
    if "cpu family" not in facts:
        return facts["model name"]
    # Virtual machines often give a name as vague as "AMD EPYC".
    return f"{facts['model name']} (family {facts['cpu family']}, model {facts['model']})"


def numpy_version() -> str:
    extensions = np.show_config(mode="dicts")["SIMD Extensions"]
    return f"{np.__version__}, {' '.join(extensions['baseline'] + extensions.get('found', []))}"


def ips4o_version() -> str | None:
    """Its headers hold no version."""
    query = ["dpkg-query", "--show", "--showformat=${Version}", "libips4o-dev"]
    try:
        return subprocess.run(query, capture_output=True, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None


def start_contenders(library: Library, contenders: Iterable[str]) -> dict[str, str]:
    """Gets the contenders ready. Returns the machine's facts and the contenders' versions."""
    facts = {
        "cpu": cpu_model(),
        "cores": str(len(os.sched_getaffinity(0))),
        "default threads": str(library.default_threads),
        "isa": library.isa,
        "compiler": library.compiler,
    }
    for name in dict.fromkeys(maker(name) for name in contenders if not is_bare(name)):
        if name == "qsort":
            facts[name] = " ".join(platform.libc_ver())
        elif library.offers("start", name):
            facts[name] = library.start(name)
        else:
            facts[name] = f"left out: it has no build for {platform.machine()}"
    if "numpy" in facts:
        facts["numpy"] = numpy_version()
    if "ips4o" in facts:
        facts["ips4o"] = ips4o_version() or facts["ips4o"]
    return facts
