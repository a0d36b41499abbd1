"""shoal devices."""

import json
import os

import pytest
from command import assert_fails, shoal
from launching import DEVICES, describe, output_of


def test_each_device_is_described(device):
    info = describe(device)
    assert f"{device:9} {info['name']}\n" in output_of(shoal("devices"))
    assert device.startswith(info["backend"])
    assert info["kind"] in ("cpu", "gpu", "other")
    assert min(info["cores"], info["max_block_memory"], *info["max_block"], *info["max_grid"]) > 0
    assert 0 < info["max_buffer"] <= info["memory"]


def test_the_cpu_comes_first_and_has_every_feature():
    assert DEVICES[0]["selector"] == "cpu"
    assert DEVICES[0]["features"] == ["f64", "atomics-64", "warps", "shared-memory"]


def test_an_absent_back_end_says_what_to_install(tmp_path):
    env = {**os.environ, "OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": ""}
    report = json.loads(output_of(shoal("devices", "--json", env=env)))
    backends = {each["name"]: each for each in report["backends"]}
    assert backends["cpu"] == {"name": "cpu", "available": True}
    assert not backends["opencl"]["available"]
    assert "install" in backends["opencl"]["reason"].lower()
    assert backends["opencl"]["reason"] in output_of(shoal("devices", env=env))


@pytest.mark.parametrize("name", ["devices", "run", "selftest"])
def test_help_has_examples(name):
    text = output_of(shoal(name, "--help"))
    assert text.startswith(f"Usage: shoal {name}")
    assert f"Examples:\n  shoal {name}" in text
    assert f"\n  {name} " in output_of(shoal("--help"))


def test_wrong_usage():
    assert_fails(shoal("devices", "cpu"), 2, "unexpected argument 'cpu'")
    assert_fails(shoal("devices", "--jsno"), 2, "did you mean '--json'?")
