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
from .report import PROGRAM, TESTS, Report, fault
from .values import describe

Order = dict[str, Any]
# Null bytes are a ValueError, and deep nesting is one of the last two.
UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


def calls(order: Order, report: Report) -> None:
    codes = []
    for number, call in enumerate(order["items"], 1):
        try:
            codes.append(compile(call.strip(), TESTS, "eval"))
        except UNREADABLE as error:
            report.end("tests", fault={**fault(error), "test_line": number})
    names = load(order, report)
    for call, code in zip(order["items"], codes, strict=True):
        report.tell(running=call)
        result: dict[str, Any]
        try:
            result = describe(eval(code, names))
        except BaseException as error:
            report.end_if_fatal(error)
            result = {"fault": {**fault(error), "test_line": None}}
        report.tell(test={"input": call, **result}, running=None)


def source(order: Order, report: Report) -> None:
    try:
        tests = suite.Suite(order["source"], order["entry_point"], report)
    except UNREADABLE as error:
        report.end("tests", fault=fault(error))
    tests.run(load(order, report))


def script(order: Order, report: Report) -> None:
    try:
        code = compile_script(order["source"])
    except UNREADABLE as error:
        report.end("tests", fault=fault(error))
    names = load(order, report)
    names.update({"json": json, "math": math, "re": re} | names)
    context = Context(vars=json.loads(order["vars"], object_hook=Context))
    try:
        exec(code, names)
        result = describe(names["script"](order["output"], context))
    except BaseException as error:
        report.end_if_fatal(error)
        report.end("tests", fault=fault(error))
    report.tell(test={"input": "", **result})


def usable_tests(order: Order, report: Report) -> None:
    report.end("done", statements=usable.assertions(order["items"]))


KINDS: dict[str, Callable[[Order, Report], None]] = {
    "calls": calls,
    "source": source,
    "script": script,
    "usable": usable_tests,
}


class Context(dict[str, Any]):
    """Allows both `context.vars` and `context["vars"]`."""

    def __getattr__(self, name: str) -> object:
        if name not in self:
            raise AttributeError(f"there is no variable {name!r}")
        return self[name]


def compile_script(text: str) -> CodeType:
    """Makes a function of an expression or a body, on the tree so that its lines stay."""
    body = ast.parse(text, TESTS).body
    if body and isinstance(body[-1], ast.Expr):
        body[-1] = ast.copy_location(ast.Return(body[-1].value), body[-1])
    module = ast.parse("def script(output, context): pass")
    assert isinstance(module.body[0], ast.FunctionDef)
    module.body[0].body += body
    return compile(module, TESTS, "exec")


def first_to_compile(texts: list[str]) -> tuple[int, CodeType] | BaseException:
    errors: list[BaseException] = []
    for index, text in enumerate(texts):
        try:
            return index, compile(text, PROGRAM, "exec")
        except UNREADABLE as error:
            errors.append(error)
    return errors[0]


def load(order: Order, report: Report) -> dict[str, Any]:
    """Runs the program as a module, so that its `__main__` block stays out of it."""
    found = first_to_compile(order["programs"])
    if isinstance(found, BaseException):
        setup = first_to_compile(order["setups"])
        if isinstance(setup, BaseException):
            report.end("setup", fault=fault(setup))
        report.end("syntax", fault=fault(found))
    module = sys.modules["solution"] = ModuleType("solution")
    report.tell(reading=found[0])
    try:
        exec(found[1], vars(module))
    except BaseException as error:
        report.end_if_fatal(error)
        report.end("raised", fault=fault(error))
    return vars(module)
