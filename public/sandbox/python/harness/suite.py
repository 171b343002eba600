"""Runs test source: its statements, then the test functions, classes and `check` it defines."""

import ast
import inspect
import sys
import unittest
from collections.abc import Callable
from typing import Any, NoReturn

from .probe import Probe
from .report import PROGRAM, TESTS, Report, fault, lines_in
from .rewrite import PROBE, Rewriter, Site

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class Suite:
    def __init__(self, source: str, entry_point: str | None, report: Report) -> None:
        rewriter = Rewriter()
        tree = ast.fix_missing_locations(rewriter.visit(ast.parse(source, TESTS)))
        self.code = compile(tree, TESTS, "exec")
        self.source = source
        # From the tree, so that tests which the answer defines for itself never count.
        self.definitions = [it for it in tree.body if isinstance(it, Definition)]
        self.sites = rewriter.sites
        self.entry_point = entry_point
        self.report = report
        self.probe = Probe(self.sites, entry_point, report)

    def run(self, names: dict[str, Any]) -> None:
        self.report.tell(planned=sum(not site.guarded for site in self.sites))
        if self.entry_point:
            try:
                names["candidate"] = eval(self.entry_point, names)
            except (NameError, AttributeError):
                self.report.end("missing")
            except Exception as error:
                self.report.end("tests", fault=fault(error))
        candidate = names.get("candidate")
        names.update({PROBE: self.probe, "__name__": "__main__"})
        # The cases are run below, once.
        vars(unittest)["main"] = lambda *_, **__: None
        if not self.run_statements(names):
            return
        for node in self.definitions:
            value = names.get(node.name)
            if isinstance(value, type):
                self.run_class(value, node.lineno)
            elif not callable(value) or self.has_run(node):
                continue
            elif node.name == "check" and self.entry_point:
                if self.is_check(node, value):
                    self.run_function(f"check({self.entry_point})", node.lineno, value, candidate)
            elif node.name == "check" and self.is_check(node, value) and self.sites_in(node):
                self.report.end("no-entry-point")
            elif node.name.startswith("test") and (not needs(value) or self.sites_in(node)):
                self.run_function(node.name, node.lineno, value)

    def run_statements(self, names: dict[str, Any]) -> bool:
        try:
            exec(self.code, names)
        except BaseException as error:
            by_answer = bool(lines_in(PROGRAM, error))
            if isinstance(error, SystemExit) and not by_answer and not error.code:
                return self.exited_by_tests(error)
            self.report.end_if_fatal(error)
            if isinstance(error, ModuleNotFoundError) and not by_answer:
                self.report.end("tests", fault=fault(error))
            self.fail(self.line_of(error), error)
            return False
        return True

    def exited_by_tests(self, error: SystemExit) -> bool:
        """Tests may end in `sys.exit()`; an answer may not be that function under another name."""
        if "exit(" not in self.line_of(error):
            self.report.end_if_fatal(error)
        return True

    def line_of(self, error: BaseException) -> str:
        line = next(iter(lines_in(TESTS, error)), 1)
        return self.source.split("\n")[line - 1].strip()

    def fail(self, subject: str, error: BaseException) -> None:
        self.report.test(False, lambda: {"input": subject, "fault": fault(error)})

    def sites_in(self, node: Definition) -> list[Site]:
        return [it for it in self.sites if node.lineno <= it.line <= (node.end_lineno or 0)]

    def has_run(self, node: Definition) -> bool:
        """Whether the tests have called it themselves."""
        return any(site.hit for site in self.sites_in(node))

    def is_check(self, node: Definition, function: Callable[..., object]) -> bool:
        """A `check` of two arguments is a helper, and one that asserts nothing is no test."""
        acts = any(isinstance(it, ast.Call | ast.Raise) for it in ast.walk(node))
        return acts and needs(function) == 1

    def run_function(
        self, name: str, line: int, function: Callable[..., object], *args: object
    ) -> None:
        if inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function):
            self.refuse(f"{name} is async or a generator, so calling it would test nothing", line)
        if needs(function) > len(args):
            self.refuse(f"{name} takes arguments, and there are no fixtures", line)
        with self.probe.watch(Site(line, name)):
            function(*args)

    def run_class(self, kind: type, line: int) -> None:
        if issubclass(kind, unittest.TestCase):
            for case in unittest.defaultTestLoader.loadTestsFromTestCase(kind):
                assert isinstance(case, unittest.TestCase)
                with self.probe.watch(Site(line, case.id().split(".", 1)[-1])):
                    unittest.TestSuite([case]).run(outcome := Outcome())
                    if outcome.error:
                        raise outcome.error
        elif kind.__name__.startswith("Test"):
            for name in [it for it in vars(kind) if it.startswith("test")]:
                instance = kind()
                getattr(instance, "setup_method", lambda: None)()
                self.run_function(f"{kind.__name__}.{name}", line, getattr(instance, name))

    def refuse(self, why: str, line: int) -> NoReturn:
        self.report.end("tests", fault={"text": why, "test_line": line})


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


def needs(function: Callable[..., object]) -> int:
    """How many arguments a call must have."""
    parameters = inspect.signature(function).parameters.values()
    return sum(it.default is it.empty and it.kind < it.VAR_POSITIONAL for it in parameters)
