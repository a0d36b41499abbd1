"""Reads a trace, as strictly as Perfetto does."""

import json
from collections import defaultdict
from decimal import Decimal
from pathlib import Path


def read_trace(path="trace.json"):
    """Its slices. Those of a track must nest, or Perfetto drops them."""
    events = json.loads(Path(path).read_text(), parse_float=Decimal)["traceEvents"]
    assert {event["ph"] for event in events} <= {"M", "X"}
    slices = [event for event in events if event["ph"] == "X"]
    open_ends = defaultdict(list)
    for event in sorted(slices, key=lambda event: (event["ts"], -event["dur"])):
        assert event["dur"] >= 0
        assert 0 < event["tid"] < 2**31
        ends = open_ends[event["pid"], event["tid"]]
        while ends and ends[-1] <= event["ts"]:
            ends.pop()
        assert not ends or end_of(event) <= ends[-1], event
        ends.append(end_of(event))
    return slices


def end_of(event):
    return event["ts"] + event["dur"]


def named(slices, name):
    return [event for event in slices if event["name"] == name]
