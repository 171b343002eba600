"""Runs test source: its statements, then the test functions, classes and `check` it defines."""

import ast
import inspect
import re
import sys
import unittest
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from types import MethodType
from typing import Any, NoReturn

from . import doctests, flaws, rigged
from .blame import Blame
from .cases import Arguments, Fixtures, cases, required
from .names import Definition, wanted
from .probe import Probe
from .pytest import Fixture, Mark, listed, marks_of
from .report import PROGRAM, TESTS, Flaw, Report, fault, lines_in
from .rewrite import PROBE, Rewriter, Site
from .script import call
from .values import shorten, show

# Ways to reach the answer without naming what it defines.
INDIRECT = re.compile(r"\b(solution|doctest|globals|locals|vars|dir|eval|exec|modules|open)\b")


class Suite:
    def __init__(self, order: dict[str, Any], report: Report) -> None:
        self.source: str = order["source"]
        self.entry_point: str | None = order["entry_point"]
        self.setup: str = order["setups"][0]
        self.report = report
        self.written = ast.parse(self.source, TESTS)
        self.wanted = wanted(self.written) | set(re.findall(r"\w+", self.entry_point or ""))

        tree = ast.parse(self.source, TESTS)
        flaws.mend(tree)
        flaws.refuse_flaws(tree)
        rewriter = Rewriter()
        rewriter.visit(tree)
        if any(map(rigged.MAKES_OBJECTS.search, order["programs"])):
            rigged.Guard().visit(tree)
        self.code = compile(ast.fix_missing_locations(tree), TESTS, "exec")
        # From the tree, so that tests which the answer defines for itself never count.
        self.definitions = [it for it in tree.body if isinstance(it, Definition)]
        self.sites = rewriter.sites
        self.names: dict[str, Any] = {}
        self.lasting: Arguments = {}

    def run(self, names: dict[str, Any]) -> None:
        self.names = names
        self.report.tell(planned=sum(site.planned for site in self.sites))
        has_answer = not self.wanted.isdisjoint(names)
        self.probe = Probe(
            self.sites, self.entry_point, Blame(self.written, has_answer), self.report
        )
        if self.entry_point:
            try:
                names["candidate"] = eval(self.entry_point, names)
            except (NameError, AttributeError):
                self.report.end("missing")
            except Exception as error:
                self.report.end("tests", fault=fault(error))
        candidate = names.get("candidate")
        names.update({PROBE: self.probe, rigged.HONEST: rigged.checker(self.source)})
        names.update(__name__="__main__", __file__="tests.py")
        names.pop("pytestmark", None)
        # The cases are run below, once.
        vars(unittest)["main"] = lambda *_, **__: None
        if "doctest" in self.source:
            doctests.install(names, self.setup, self.report)
        if not self.run_statements():
            return
        for node in self.definitions:
            try:
                self.run_definition(node, candidate)
            except Flaw as flaw:
                self.refuse(flaw.kind, flaw.subject, node.lineno)
        if not self.probe.was_cut_short:
            self.report.tell(planned=0)
        if self.report.passed and not self.report.failed:
            self.refuse_empty_pass(has_answer)

    def run_definition(self, node: Definition, candidate: object) -> None:
        value = self.names.get(node.name)
        if isinstance(value, type):
            self.run_class(value, node)
        elif not callable(value) or self.has_run(node):
            return
        elif node.name == "check" and self.entry_point:
            if self.is_check(node, value):
                self.run_once(f"check({self.entry_point})", node, lambda: value(candidate))
        elif node.name == "check" and self.is_check(node, value) and self.sites_in(node):
            self.report.end("no-entry-point")
        elif node.name.startswith("test") and acts(node):
            marks = marks_of(value)
            if marks or not required(value) or self.sites_in(node):
                self.run_cases(node.name, node, marks, lambda: (value, None))

    def refuse_empty_pass(self, has_answer: bool) -> None:
        """Every test has passed, which means little if some never ran or none met the answer."""
        for node in flaws.never_called(self.written):
            is_test = node.name.startswith("test") or node.name == "check" and self.entry_point
            if self.sites_in(node) and not self.has_run(node) and not (is_test or node.args.args):
                self.refuse("never-run", node.name, node.lineno)
        if not (has_answer or INDIRECT.search(self.source)):
            self.refuse("unused", "", None)

    def run_statements(self) -> bool:
        try:
            exec(self.code, self.names)
        except BaseException as error:
            if isinstance(error, SystemExit) and not lines_in(PROGRAM, error) and not error.code:
                return self.exited_by_tests(error)
            self.probe.end_unless_answers(error)
            if error is not self.probe.noted:
                failure = {"input": self.line_of(error), "fault": fault(error)}
                self.report.test(False, lambda: failure)
            return False
        return True

    def exited_by_tests(self, error: SystemExit) -> bool:
        """Tests may end in `sys.exit()`; an answer may not be that function under another name."""
        if not re.search(r"exit\(|SystemExit", self.line_of(error)):
            self.report.end_if_fatal(error)
        return True

    def line_of(self, error: BaseException) -> str:
        line = next(iter(lines_in(TESTS, error)), 1)
        return self.source.split("\n")[line - 1].strip()

    def sites_in(self, node: Definition) -> list[Site]:
        return [it for it in self.sites if node.lineno <= it.line <= (node.end_lineno or 0)]

    def has_run(self, node: Definition) -> bool:
        """Whether the tests have called it themselves."""
        return any(site.hit for site in self.sites_in(node))

    def is_check(self, node: Definition, function: Callable[..., object]) -> bool:
        """A `check` of two arguments is a helper."""
        return acts(node) and len(required(function)) == 1

    def run_once(self, name: str, node: Definition, work: Callable[[], object]) -> None:
        with self.probe.watch(Site(node.lineno, name)):
            result = work()
            if inspect.iscoroutine(result) or inspect.isgenerator(result):
                result.close()
                self.refuse("async", name, node.lineno)
            assert result is not False, "the test returned False"

    def run_cases(
        self,
        name: str,
        node: Definition,
        marks: list[Mark],
        make: Callable[[], tuple[Callable[..., object], object]],
    ) -> None:
        """`make` gives the function, and its instance if it is a method."""
        marks = marks + listed(self.names.get("pytestmark", []))

        def work(case: Arguments) -> object:
            function, instance = make()
            with ExitStack() as stack:
                kind = "method" if instance else "function"
                self.call_hook(instance, f"setup_{kind}", function)
                stack.callback(self.call_hook, instance, f"teardown_{kind}", function)
                fixtures = Fixtures(self.fixtures(instance), self.lasting, stack)
                return function(**fixtures.arguments(function, case, marks))

        for case in cases(marks):
            label = f"{name}[{', '.join(map(show, case.values()))}]" if case else name
            self.run_once(shorten(label), node, lambda case=case: work(case))  # type: ignore[misc]

    def own(self) -> dict[str, Any]:
        return {it.name: self.names.get(it.name) for it in self.definitions}

    def call_hook(self, holder: object, name: str, *args: object) -> None:
        if hook := getattr(holder, name, None) if holder else self.own().get(name):
            call(hook, *args)

    def fixtures(self, instance: object) -> dict[str, Fixture]:
        found = {name: it for name, it in self.own().items() if isinstance(it, Fixture)}
        for name, it in inspect.getmembers(type(instance), lambda it: isinstance(it, Fixture)):
            found[name] = replace(it, function=MethodType(it.function, instance))
        return found

    def run_class(self, kind: type, node: Definition) -> None:
        if issubclass(kind, unittest.TestCase):
            for case in unittest.defaultTestLoader.loadTestsFromTestCase(kind):
                assert isinstance(case, unittest.TestCase)
                with self.probe.watch(Site(node.lineno, case.id().split(".", 1)[-1])):
                    unittest.TestSuite([case]).run(outcome := Outcome())
                    if outcome.error:
                        raise outcome.error
        elif kind.__name__.startswith("Test"):
            names = dict.fromkeys(name for base in kind.__mro__ for name in vars(base))
            if hasattr(kind, "setup_class"):
                with self.probe.watch(Site(node.lineno, f"{kind.__name__}.setup_class", idle=True)):
                    self.call_hook(kind, "setup_class", kind)
            for name in [it for it in names if it.startswith("test")]:
                if callable(method := getattr(kind, name)):

                    def make(name: str = name) -> tuple[Callable[..., object], object]:
                        return getattr(instance := kind(), name), instance

                    marks = marks_of(method) + marks_of(kind)
                    self.run_cases(f"{kind.__name__}.{name}", node, marks, make)

    def refuse(self, flaw: str, subject: str, line: int | None) -> NoReturn:
        self.report.end("tests", fault=fault(Flaw(flaw, subject, line)))


def acts(node: Definition) -> bool:
    """A function that does none of this is no test."""
    return any(isinstance(it, ast.Call | ast.Raise | ast.Compare) for it in ast.walk(node))


class Outcome(unittest.TestResult):
    """Keeps the exception that unittest would turn into text."""

    error: BaseException | None = None

    def addError(self, test: object, err: tuple[object, BaseException | None, object]) -> None:
        self.error = self.error or err[1]

    addFailure = addError

    def addSubTest(
        self, test: object, subtest: object, err: tuple[object, BaseException | None, object] | None
    ) -> None:
        if err:
            self.addError(test, err)

    def addSkip(self, test: object, reason: str) -> None:
        self.error = self.error or sys.exception() or unittest.SkipTest(reason)

    def addUnexpectedSuccess(self, test: object) -> None:
        self.error = AssertionError("it was expected to fail")
