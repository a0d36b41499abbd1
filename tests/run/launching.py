"""Runs kernels through the command."""

import json
import shlex
from pathlib import Path

import numpy as np
from command import shoal

ROOT = Path(__file__).resolve().parents[2]
DEVICES = json.loads(shoal("devices", "--json").stdout)["devices"]


def describe(device):
    return next(each for each in DEVICES if each["selector"] == device)


def is_simulator(device):
    return "Oclgrind" in describe(device)["name"]


def output_of(result):
    """Demands silence too, since Oclgrind reports faults on standard error and exits with 0."""
    assert (result.returncode, result.stderr) == (0, b""), result.stderr.decode()[:4000]
    return result.stdout.decode()


def run(source, words, **options):
    """Runs `source` as k.cu in the working folder."""
    Path("k.cu").write_text(source)
    return shoal("run", "k.cu", *shlex.split(words), **options)


def launch(path, device, options, **arguments):
    """Passes arrays as files and all else as text. Returns each buffer as the kernel left it."""
    words = options.split()
    buffers = [name for name, value in arguments.items() if isinstance(value, np.ndarray | str)]
    for name, value in arguments.items():
        if isinstance(value, np.ndarray):
            np.save(f"{name}.npy", value)
            value = f"{name}.npy"
        words.append(f"{name}={value}")
    words += [f"--save={name}={name}.npy" for name in buffers]
    output_of(shoal("run", path, "--device", device, *words))
    return {name: np.load(f"{name}.npy") for name in buffers}
