"""Where things are, and running the tools that a user would."""

import os
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
BUILD = Path(os.environ.get("SHOAL_BUILD", SOURCE / "build"))
CC = os.environ.get("CC", "cc")


def attempt(*command, **variables):
    return subprocess.run(
        [str(word) for word in command],
        env=os.environ | {name: str(value) for name, value in variables.items()},
        capture_output=True,
        text=True,
        check=False,
    )


def run(*command, **variables):
    result = attempt(*command, **variables)
    assert result.returncode == 0, f"{command}\n{result.stdout}{result.stderr}"
    return result.stdout
