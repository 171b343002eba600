"""Watches the rewritten assertions as they run. A failure is noted and the tests go on."""

import ast
import inspect
import sys
from dataclasses import dataclass, field
from functools import cache
from types import FrameType
from typing import Any
from unittest import SkipTest

from .blame import Blame
from .report import PROGRAM, Report, fault, lines_in
from .rewrite import Site
from .rigged import Rigged
from .values import shorten, show

PLAIN = (bool, int, float, str, bytes, list, tuple, dict, set, type(None))


@dataclass
class Running:
    site: Site
    frame: FrameType | None
    count_before: int
    input: str | None = None
    values: dict[str, object] = field(default_factory=dict)


class Probe:
    def __init__(
        self, sites: list[Site], entry_point: str | None, blame: Blame, report: Report
    ) -> None:
        self.blame = blame
        self.sites = sites
        self.entry_point = entry_point
        self.report = report
        self.stack: list[Running] = []
        self.noted: BaseException | None = None
        # An exception has ended a test before all its assertions were reached.
        self.was_cut_short = False

    def __call__(self, index: int) -> "Probe":
        return self.watch(self.sites[index], sys._getframe(1))

    def watch(self, site: Site, frame: FrameType | None = None) -> "Probe":
        """For a `with` block that is one test, unless it has tests inside."""
        site.hit = True
        running = Running(site, frame, self.report.count)
        self.stack.append(running)
        if self.report.is_listing:
            # Now, because the call may change its arguments or never return.
            running.input = self.input_of(running)
            self.report.tell(running=running.input)
        return self

    def actual(self, value: object) -> object:
        self.stack[-1].values["actual"] = value
        return value

    def truth(self, value: object) -> object:
        """For a value that is asserted by itself. These are true whatever they would give."""
        self.actual(value)
        if inspect.iscoroutine(value) or inspect.isgenerator(value):
            value.close()
            return False
        # `assert stack.is_empty` has not called it.
        if inspect.ismethod(value) and not self.stack[-1].site.subject.endswith(")"):
            return False
        return value

    def expected(self, value: object) -> object:
        self.stack[-1].values["expected"] = value
        return value

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        running = self.stack.pop()
        if error is None:
            # `assert f` shows no more than that there is an `f`.
            is_idle = running.site.idle or (
                running.site.expected == "True" and inspect.isroutine(running.values.get("actual"))
            )
            if not is_idle and (self.report.count == running.count_before or running.values):
                self.report.test(True, lambda: self.describe(running, None))
            return False
        if isinstance(error, SkipTest) and not lines_in(PROGRAM, error):
            return running.frame is None
        if running.site.excused and not is_assertion(error):
            return False
        self.end_unless_answers(error)
        if error is not self.noted:
            self.was_cut_short |= not running.values and running.frame is None
            self.noted = error
            self.report.test(False, lambda: self.describe(running, error))
        return not running.site.guarded

    def end_unless_answers(self, error: BaseException) -> None:
        """Returns only if `error` is a failure of the answer in one test."""
        self.report.end_if_fatal(error)
        if self.blame.is_on_tests(error):
            self.report.end("tests", fault=fault(error))

    def describe(self, running: Running, error: BaseException | None) -> dict[str, Any]:
        shown = {role: show(value) for role, value in running.values.items()}
        if "expected" in shown or "actual" in shown:
            shown["expected"] = running.site.expected + shown.get("expected", "")
        test: dict[str, Any] = {role: text for role, text in shown.items() if text.strip()}
        if error and (isinstance(error, Rigged) or not (is_assertion(error) and "actual" in test)):
            test["fault"] = fault(error)
        return {"input": running.input or self.input_of(running), **test}

    def input_of(self, running: Running) -> str:
        """The subject with its variables written out: `f(3)` for `candidate(n)`."""
        text, frame = running.site.subject.encode(), running.frame
        for start, end, name in variables(running.site.subject) if frame else ():
            assert frame
            value = frame.f_locals.get(name, frame.f_globals.get(name, ...))
            if name == "candidate" and self.entry_point:
                text = text[:start] + self.entry_point.encode() + text[end:]
            elif type(value) in PLAIN and end - start < len(text):
                text = text[:start] + show(value).encode(errors="replace") + text[end:]
        return shorten(" ".join(line.strip() for line in text.decode().splitlines()))


def is_assertion(error: BaseException) -> bool:
    """Whether the tests raised it, not an `assert` in the answer."""
    return isinstance(error, AssertionError) and not lines_in(PROGRAM, error)


@cache
def variables(subject: str) -> list[tuple[int, int, str]]:
    """The free names of a subject on one line, with their byte offsets, last first."""
    try:
        nodes = [] if "\n" in subject else list(ast.walk(ast.parse(subject)))
    except SyntaxError:
        return []
    names = [it for it in nodes if isinstance(it, ast.Name)]
    bound = {it.id for it in names if isinstance(it.ctx, ast.Store)}
    bound |= {it.arg for it in nodes if isinstance(it, ast.arg)}
    free = [(it.col_offset, it.end_col_offset or 0, it.id) for it in names if it.id not in bound]
    return sorted(free, reverse=True)
