"""The Python package's names and signatures."""

import dataclasses
import inspect

import pytest
from released import assert_keeps

shoal = pytest.importorskip("shoal", reason="this build has no Python package")


def promises_of_function(name, function):
    """More parameters may come, if they have defaults and move no other."""
    parameters = inspect.signature(function).parameters.values()
    required = 0
    for position, each in enumerate(parameters):
        if each.kind is each.VAR_POSITIONAL:
            yield f"{name} takes any number by position"
        elif each.kind is not each.KEYWORD_ONLY and each.name != "self":
            yield f"{name} takes {each.name} at {position}"
        if each.default is not each.empty:
            yield f"{name} takes {each.name}={each.default!r}"
        elif each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD) and each.name != "self":
            required += 1
    yield f"{name} needs {required}"


def promises_of_class(name, kind):
    yield from (f"{name} is a kind of {base.__name__}" for base in kind.__mro__[1:-1])
    if dataclasses.is_dataclass(kind):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(kind))
    for member, value in vars(kind).items():
        if member.startswith("_"):
            continue
        if inspect.isfunction(value):
            yield from promises_of_function(f"{name}.{member}", value)
        else:
            yield f"{name}.{member}"


def promises():
    for name in shoal.__all__:
        value = getattr(shoal, name)
        describe = promises_of_class if inspect.isclass(value) else promises_of_function
        yield from describe(name, value)
    program = shoal.compile("__global__ void k(int *x) { *x = 1; }")
    for each in (program, program.kernel()):
        yield from (f"{type(each).__name__}.{name}" for name in vars(each) if name[0] != "_")


def test_names_and_signatures():
    assert_keeps("python", "shoal", promises())
