"""The four kinds of order."""

import ast
import json
import math
import re
import sys
from collections.abc import Callable
from types import CodeType, ModuleType
from typing import Any

from . import suite, usable
from .blame import Blame, is_on_script
from .demos import without_demos
from .names import wanted
from .report import PROGRAM, TESTS, Flaw, Report, fault
from .script import Context, Script
from .values import describe

Order = dict[str, Any]
# Null bytes are a ValueError, and deep nesting is one of the next two.
UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError, Flaw)


def calls(order: Order, report: Report) -> None:
    trees, codes = [], []
    for number, call in enumerate(order["items"], 1):
        try:
            trees.append(ast.parse(call.strip(), TESTS, "eval"))
            codes.append(compile(trees[-1], TESTS, "eval"))
        except UNREADABLE as error:
            report.end("tests", fault={**fault(error), "test_line": number})
    used = {name for tree in trees for name in wanted(tree)}
    names = load(order, report, used)
    for number, (call, tree, code) in enumerate(zip(order["items"], trees, codes, strict=True), 1):
        report.tell(running=call)
        result: dict[str, Any]
        try:
            result = describe(eval(code, names))
        except BaseException as error:
            report.end_if_fatal(error)
            if Blame(tree, not used.isdisjoint(names)).is_on_tests(error):
                report.end("call", fault={**fault(error), "test_line": number})
            result = {"fault": {**fault(error), "test_line": None}}
        report.tell(test={"input": call, **result}, running=None)


def source(order: Order, report: Report) -> None:
    try:
        tests = suite.Suite(order, report)
    except UNREADABLE as error:
        report.end("tests", fault=fault(error))
    tests.run(load(order, report, tests.wanted))


def script(order: Order, report: Report) -> None:
    try:
        check = Script(order["source"])
    except UNREADABLE as error:
        report.end("tests", fault=fault(error))
    names = load(order, report, set())
    names.update({"json": json, "math": math, "re": re} | names)
    variables = json.loads(order["vars"], object_hook=Context)
    context = Context(vars=variables, prompt=order.get("prompt"), config=Context())
    try:
        result = describe(check.run(names, order["output"], context))
    except BaseException as error:
        report.end_if_fatal(error)
        is_broken = not check.reads_output or is_on_script(error, order["source"], order["output"])
        report.end("tests" if is_broken else "threw", fault=fault(error))
    report.tell(test={"input": "", **result})


def usable_tests(order: Order, report: Report) -> None:
    report.end("done", statements=usable.assertions(order["items"]))


KINDS: dict[str, Callable[[Order, Report], None]] = {
    "calls": calls,
    "source": source,
    "script": script,
    "usable": usable_tests,
}


def first_to_compile(texts: list[str]) -> tuple[int, CodeType] | BaseException:
    errors: list[BaseException] = []
    for index, text in enumerate(texts):
        try:
            return index, compile(text, PROGRAM, "exec")
        except UNREADABLE as error:
            errors.append(error)
    return errors[0]


def load(order: Order, report: Report, used: set[str]) -> dict[str, Any]:
    """Runs the program as a module, so that its `__main__` block stays out of it."""
    found = first_to_compile(order["programs"]) if order["programs"] else None
    if not isinstance(found, tuple):
        setup = first_to_compile(order["setups"])
        if isinstance(setup, BaseException):
            report.end("setup", fault=fault(setup))
        if found is None:
            report.end("done")
        report.end("syntax", fault=fault(found))
    module = sys.modules["solution"] = ModuleType("solution")
    report.tell(reading=found[0])
    report.program = order["programs"][found[0]]
    try:
        tree = without_demos(ast.parse(report.program), used, order["setups"][0].count("\n"))
        code = compile(tree, PROGRAM, "exec")
    except RecursionError:
        code = found[1]
    try:
        exec(code, vars(module))
    except BaseException as error:
        report.end_if_fatal(error)
        report.end("raised", fault=fault(error))
    return vars(module)
