"""The news of a run: each test, and how it ended."""

import re
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from json import dumps
from typing import Any, NoReturn, TextIO

from .values import shorten

PROGRAM = "<program>"
TESTS = "<tests>"
# Passes and failures each. A loop can make millions.
MAX_LISTED = 200
# How Pyodide refuses threads, processes and a blocking event loop.
UNSUPPORTED = ("can't start new thread", "does not support processes", "stack switch")
# How a 32-bit Python refuses a number that a 64-bit one takes.
NARROW = re.compile(r"too large to convert to C (ssize_t|long)$|<= sys\.maxsize")
# This would need more memory than there is on any machine.
HUGE_LIST = re.compile(r"\b(list|tuple|sorted)\(\s*range\(|\*range\(")

Fault = dict[str, Any]


class Ended(BaseException):
    """The end has been reported."""


class Flaw(Exception):
    """A mistake in the tests that Python has no objection to. See `Flaw` in exchange.rs."""

    def __init__(self, kind: str, subject: str, line: int | None = None) -> None:
        self.kind, self.subject, self.line = kind, subject, line


class Report:
    def __init__(self, send: Callable[[str], None], streams: Iterable[TextIO]) -> None:
        self.send = send
        self.streams = streams
        self.program = ""
        self.passed = 0
        self.failed = 0

    @property
    def count(self) -> int:
        return self.passed + self.failed

    @property
    def is_listing(self) -> bool:
        return self.passed < MAX_LISTED and self.failed < MAX_LISTED

    def tell(self, **news: object) -> None:
        for stream in self.streams:
            with suppress(OSError, ValueError):
                stream.flush()
        self.send(dumps(news))

    def test(self, passed: bool, describe: Callable[[], dict[str, Any]]) -> None:
        self.passed += passed
        self.failed += not passed
        if (self.passed if passed else self.failed) <= MAX_LISTED:
            self.tell(test={**describe(), "passed": passed}, running=None)

    def end(self, cause: str, **details: object) -> NoReturn:
        unlisted = [max(count - MAX_LISTED, 0) for count in (self.passed, self.failed)]
        self.tell(unlisted=unlisted, end={"cause": cause, **details})
        raise Ended

    def end_if_fatal(self, error: BaseException) -> None:
        """Some exceptions are about the whole run, not about one test."""
        if isinstance(error, Ended):
            raise error
        if isinstance(error, MemoryError):
            # The frames hold what filled the memory, and reporting needs a little.
            traceback.clear_frames(error.__traceback__)
            self.end("memory", fault=fault(error))
        if isinstance(error, SystemExit):
            self.end("exit", fault=fault(error))
        if isinstance(error, RecursionError) and "Stack overflow" in message(error):
            self.end("stack")
        if isinstance(error, RuntimeError | OSError) and any(
            sign in message(error) for sign in UNSUPPORTED
        ):
            self.end("unsupported", fault=fault(error))
        if isinstance(error, OverflowError | ValueError) and NARROW.search(message(error)):
            lines = self.program.split("\n")
            if not any(HUGE_LIST.search(lines[at - 1]) for at in lines_in(PROGRAM, error)[:1]):
                self.end("narrow", fault=fault(error))


def message(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:
        return ""


def lines_in(file: str, error: BaseException) -> list[int]:
    """The lines of `file` on the error's stack, innermost first."""
    if isinstance(error, SyntaxError) and error.filename == file:
        return [error.lineno or 1]
    stack = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in stack if frame.f_code.co_filename == file and line]
    return list(dict.fromkeys(reversed(lines)))[:20]


def fault(error: BaseException) -> Fault:
    if isinstance(error, Flaw):
        line = error.line or next(iter(lines_in(TESTS, error)), None)
        return {"flaw": error.kind, "text": shorten(error.subject), "test_line": line}
    detail = error.msg if isinstance(error, SyntaxError) else message(error)
    if isinstance(error, ModuleNotFoundError) and error.name:
        # Pyodide's own words advise an installation that cannot be done here.
        detail = f"No module named {error.name!r}"
    name = type(error).__name__
    return {
        "text": shorten(" ".join(f"{name}: {detail}".split()) if detail else name),
        "lines": lines_in(PROGRAM, error),
        "test_line": next(iter(lines_in(TESTS, error)), None),
    }
