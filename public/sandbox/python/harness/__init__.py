"""Does one order inside Pyodide. protocol.d.ts describes the order and the news sent back."""

import importlib
import json
import random
import sys
from collections.abc import Callable
from contextlib import suppress

from . import orders, pytest, wide
from .report import Ended, Report

# The standard library comes as source, and compiling these would take longer than most checks.
COMMON = "bisect collections copy dataclasses datetime decimal fractions functools hashlib heapq \
    itertools math operator re statistics string typing"
REHEARSAL = {
    "kind": "source",
    "programs": ["def f(x): return sorted(set(x))"],
    "setups": [""],
    "source": "def check(candidate):\n for x in ['a', [1.5], 0]: assert candidate(x) == [1.5]",
    "entry_point": "f",
}


def preload() -> None:
    """Runs before the snapshot is taken."""
    for name in COMMON.split():
        importlib.import_module(name)
    sys.modules["pytest"] = pytest
    wide.install()
    rehearse()


def wake() -> None:
    """Runs in each new worker, which would otherwise repeat the snapshot's random numbers."""
    random.seed()
    rehearse()


def rehearse() -> None:
    """Python imports lazily and the browser compiles lazily. Better now than during a check."""
    perform(json.dumps(REHEARSAL), lambda _: None)


def perform(text: str, send: Callable[[str], None]) -> None:
    order = json.loads(text)
    report = Report(send, (sys.stdout, sys.stderr))
    with suppress(Ended):
        orders.KINDS[order["kind"]](order, report)
        report.end("done")
