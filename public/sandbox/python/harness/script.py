"""Runs the user's own check: an expression, a function's body, or a function as in promptfoo."""

import ast
import dataclasses
import inspect
import json
import re
import textwrap
from collections.abc import Callable
from typing import Any

from .names import own_nodes
from .report import TESTS, Flaw

RESULT = "__result__"
Function = ast.FunctionDef | ast.AsyncFunctionDef


class Unknown(Flaw, KeyError, AttributeError):
    """Both of these, so that `except KeyError` and `hasattr` work."""


class Context(dict[str, Any]):
    """Allows both `context.vars` and `context["vars"]`."""

    def __missing__(self, name: str) -> object:
        raise Unknown("no-variable", str(name))

    def __getattr__(self, name: str) -> object:
        return self[name]


class Script:
    def __init__(self, source: str) -> None:
        """It is changed on the tree, so that its lines stay."""
        tree = ast.parse(textwrap.dedent(source), TESTS)
        body = tree.body
        functions = {it.name: it for it in body if isinstance(it, Function)}
        returns = any(isinstance(it, ast.Return) for it in own_nodes(tree))
        names = {it.id for it in ast.walk(tree) if isinstance(it, ast.Name)}
        self.reads_output = "output" in names or bool(functions) or "lambda" in source
        result: ast.expr | None = None
        if not returns and "get_assert" in functions:
            result = ast.Name("get_assert", ast.Load())
        elif body and isinstance(last := body[-1], ast.Expr):
            result = last.value
            body.pop()
        elif not returns and functions and not only_asserts(tree):
            result = ast.Name("main" if "main" in functions else [*functions][-1], ast.Load())

        named = functions.get(getattr(result, "id", ""))
        self.asserts = only_asserts(named or tree) and (named is not None or result is None)
        if returns:
            tree = ast.parse(f"def {RESULT}(output, context): pass")
            assert isinstance(tree.body[0], ast.FunctionDef)
            named = tree.body[0]
            named.body = body + ([ast.copy_location(ast.Return(result), result)] if result else [])
        else:
            value = result or ast.Constant(None)
            body.append(
                ast.copy_location(ast.Assign([ast.Name(RESULT, ast.Store())], value), value)
            )
        self.gives_value = always_returns(named) if named else is_value(result)
        self.code = compile(ast.fix_missing_locations(tree), TESTS, "exec")

    def run(self, names: dict[str, Any], output: str, context: Context) -> object:
        names.update(output=output, context=context)
        exec(self.code, names)
        result = names[RESULT]
        if inspect.isfunction(result):
            result = call(result, output, context)
        if result is None and self.asserts:
            return True
        if dataclasses.is_dataclass(result) and not isinstance(result, type):
            return dataclasses.asdict(result)
        if isinstance(result, str):
            return from_text(result)
        # As from `re.search(…)` or `data.get("ok")`. A forgotten `return` stays a mistake.
        if isinstance(result, re.Match) or self.gives_value and is_nothing(result):
            return isinstance(result, re.Match)
        return result


def is_nothing(value: object) -> bool:
    return value is None or value == [] or value != value


def is_value(node: ast.expr | None) -> bool:
    match node:
        case None | ast.Constant(None) | ast.Call(ast.Name("print")):
            return False
    return True


def always_returns(function: Function) -> bool:
    returns = [it for node in function.body for it in own_nodes(node) if isinstance(it, ast.Return)]
    return isinstance(function.body[-1], ast.Return) and all(is_value(it.value) for it in returns)


def only_asserts(scope: Function | ast.Module) -> bool:
    """Whether it returns nothing, and ends on an assertion that can fail."""
    nodes = (it for node in scope.body if not isinstance(node, Function) for it in own_nodes(node))
    match scope.body:
        case [*_, ast.Assert(test)] if not isinstance(test, ast.Tuple | ast.GeneratorExp):
            return not any(isinstance(it, ast.Return) for it in nodes)
    return False


def call(function: Callable[..., Any], *args: object) -> object:
    parameters = inspect.signature(function).parameters.values()
    takes_all = any(it.kind is it.VAR_POSITIONAL for it in parameters)
    result = function(*(args if takes_all else args[: len(parameters)]))
    if not inspect.iscoroutine(result):
        return result
    try:
        result.send(None)
    except StopIteration as stop:
        return stop.value
    raise Flaw("unsupported", "await")


def from_text(text: str) -> object:
    """promptfoo also takes a result that is written out, as by `json.dumps`."""
    if text.lower() in ("", "true", "false"):
        return text.lower() == "true"
    try:
        return json.loads(text)
    except ValueError:
        return text
