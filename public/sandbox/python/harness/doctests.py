"""Has `doctest` look at the answer, and makes each example a test."""

import ast
import sys
from contextlib import suppress
from typing import Any

from .names import Definition
from .report import Report, fault
from .values import shorten


def install(names: dict[str, Any], setup: str, report: Report) -> None:
    # It takes longer to import than most checks take to run.
    import doctest

    sys.modules["__main__"] = sys.modules["solution"]
    # The task's examples hold for a function that was written out again without them.
    with suppress(SyntaxError):
        for node in ast.parse(setup).body:
            if isinstance(node, Definition) and ">>>" in (text := ast.get_docstring(node) or ""):
                with suppress(AttributeError, KeyError):
                    names[node.name].__doc__ = text

    def note(passed: bool, example: doctest.Example, **result: object) -> None:
        shown = {
            "input": shorten(example.source.strip()),
            "expected": shorten(example.want.strip()),
        }
        if example.want or not passed:
            report.test(passed, lambda: {**shown, **result})

    def raised(_runner: object, _out: object, _test: object, example: Any, info: Any) -> None:
        report.end_if_fatal(info[1])
        note(False, example, fault=fault(info[1]))

    def compared(passed: bool) -> object:
        return lambda _runner, _out, _test, example, got: note(
            passed, example, actual=shorten(got.strip())
        )

    def testmod(*args: Any, run: Any = doctest.testmod, **options: Any) -> object:
        results = run(*args, **options)
        assert results.attempted, "there is no doctest example to run"
        return results

    runner: Any = doctest.DocTestRunner
    runner.report_success, runner.report_failure = compared(True), compared(False)
    runner.report_unexpected_exception = raised
    vars(doctest)["testmod"] = testmod
