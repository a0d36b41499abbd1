"""The installed completions, in real shells."""

import os
import pty
import re
import select
import subprocess
from pathlib import Path

import pytest
from pages import BUILD, need, output_of, subcommands

# What is typed before the tab key, and the line after it.
CASES = {
    "shoal so": "shoal sort",
    "shoal --v": "shoal --version",
    "shoal help pro": "shoal help profile",
    "shoal sort --rev": "shoal sort --reverse",
    "shoal sort --missing-f": "shoal sort --missing-first",
    "shoal sort sal": "shoal sort sales.csv",
    "shoal sort -r sal": "shoal sort -r sales.csv",
    "shoal sort sales.csv -o sal": "shoal sort sales.csv -o sales.csv",
    "shoal sort --threads sal": "shoal sort --threads sal",
    "shoal sort --type bf": "shoal sort --type bf16",
    "shoal sort --device=op": "shoal sort --device=opencl",
    "shoal sort -t sem": "shoal sort -t semicolon",
    "shoal sort --temp-dir s": "shoal sort --temp-dir spare",
    "shoal bench --distributions zi": "shoal bench --distributions zipf",
    "shoal bench --types u32,bf": "shoal bench --types u32,bf16",
    "shoal run k.cu x=in": "shoal run k.cu x=input.npy",
    "shoal run k.cu --expect z=in": "shoal run k.cu --expect z=input.npy",
    "shoal check --time-": "shoal check --time-limit",
    "shoal tune so": "shoal tune sort",
    "shoal tune sort --type f6": "shoal tune sort --type f64",
    "shoal devices sal": "shoal devices sal",
}
FILES = {
    "bash": "share/bash-completion/completions/shoal",
    "zsh": "share/zsh/site-functions/_shoal",
    "fish": "share/fish/vendor_completions.d/shoal.fish",
}


def at_a_terminal(words, setup):
    """Types each case and a tab, then goes to the line's start to turn it into a command that
    saves it. Each waits for a prompt, so that the line editor is the one to read it."""
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "HOME": os.getcwd(), "INPUTRC": os.devnull}
    shell = subprocess.Popen(
        words, stdin=theirs, stdout=theirs, stderr=theirs, env=environment, start_new_session=True
    )
    try:
        typed = [f"{setup}; PS1=ready$((6*7))", *(f"{case}\t\x01>>lines echo " for case in CASES)]
        for line in typed:
            os.write(ours, f"{line}\n".encode())
            shown = b""
            while not re.search(rb"(?s)\n.*ready42", shown):
                assert select.select([ours], [], [], 60)[0], shown
                shown += os.read(ours, 4096)
    finally:
        shell.kill()
        shell.wait()
        os.close(ours)
        os.close(theirs)
    return Path("lines").read_text().splitlines()


def in_fish(script):
    commands = "; echo; ".join(f"complete -C '{case}'" for case in CASES)
    listing = output_of("fish", "--no-config", "-c", f"source {script}; {commands}")
    offers = [[]]
    for line in listing.splitlines():
        if line:
            offers[-1].append(line.partition("\t")[0])
        else:
            offers.append([])
    for case, words in zip(CASES, offers, strict=True):
        start, _, typed = case.rpartition(" ")
        fitting = [word for word in words if word.startswith(typed)]
        yield f"{start} {fitting[0]}" if len(fitting) == 1 else case


@pytest.mark.parametrize("shell", FILES)
def test_the_tab_key(installed, shell):
    need(shell)
    script = installed / FILES[shell]
    Path("spare").mkdir()
    for name in ("sales.csv", "input.npy"):
        Path(name).touch()
    if shell == "bash":
        lines = at_a_terminal(["bash", "--norc", "-i"], f"source {script}")
    elif shell == "zsh":
        setup = f"bindkey -e; fpath+={script.parent}; autoload compinit; compinit -u -D"
        lines = at_a_terminal(["zsh", "-f", "-i"], setup)
    else:
        lines = in_fish(script)
    assert [line.rstrip("=/,") for line in lines] == list(CASES.values())


def test_zsh_looks_where_a_package_puts_its_file(tmp_path):
    need("zsh")
    output_of("cmake", "--install", BUILD, "--prefix", tmp_path / "usr")
    folder = next(tmp_path.rglob("_shoal")).parent.relative_to(tmp_path)
    assert f"/{folder}" in output_of("zsh", "-fc", "print $fpath").split()


def offered(prefix, *words):
    script = f"""source {prefix / FILES["bash"]}
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _shoal shoal "${{@: -1}}" "${{@: -2:1}}"
        echo "${{COMPREPLY[@]}}"
    """
    return output_of("bash", "-c", script, "bash", "shoal", *words).split()


def test_what_is_offered_is_what_the_help_names(installed):
    assert set(subcommands()) < set(offered(installed, ""))
    for name in subcommands():
        text = output_of("shoal", name, "--help")
        options = offered(installed, name, "--")
        assert set(re.findall(r"(?m)^  (?:-\w,|   ) (--[a-z-]+)", text)) <= set(options)
        assert [option for option in options if option not in text] == []


def test_each_listed_value_is_in_the_help(installed):
    script = (installed / FILES["bash"]).read_text()
    lists = re.findall(r"(\w+)/(--[a-z-]+).* words='(.+)'", script)
    assert len(lists) > 20
    helps = {name: output_of("shoal", name, "--help") for name in subcommands()}
    without_values = {("tune", "--type"), ("selftest", "--device")}
    for name, option, values in lists:
        text = helps["sort" if (name, option) in without_values else name]
        entries = re.findall(rf"(?m)^  .{{4}}{option} .*(?:\n {{8,}}.*)*", text)
        assert set(values.split()) <= set(re.findall(r"[\w-]+", "".join(entries))), (name, option)
