"""The calls of a test function: one for each set of its parameters, with its fixtures."""

import inspect
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any

from .pytest import Fixture, Mark, param
from .report import Flaw

Arguments = dict[str, object]


def required(function: Callable[..., object]) -> list[str]:
    """The arguments that a call must have."""
    parameters = inspect.signature(function).parameters.values()
    names = [it.name for it in parameters if it.default is it.empty and it.kind < it.VAR_POSITIONAL]
    # `mock.patch` supplies the first ones.
    patches = getattr(function, "patchings", [])
    return names[sum(type(it.new).__name__ == "_SentinelObject" for it in patches) :]


def cases(marks: list[Mark]) -> list[Arguments]:
    found: list[Arguments] = [] if any(it.skips for it in marks) else [{}]
    for mark in marks:
        if mark.name == "parametrize":
            rows = table(*mark.args, **mark.options)
            found = [case | row for case in found for row in rows]
    return found


def table(argnames: Any, argvalues: Any, ids: object = None) -> list[Arguments]:
    is_text = isinstance(argnames, str)
    names = argnames.replace(",", " ").split() if is_text else list(argnames)
    rows = []
    for row in argvalues:
        if not isinstance(row, param):
            is_one = is_text and "," not in argnames or not isinstance(row, tuple | list)
            row = param(row) if is_one else param(*row)
        if len(row.values) != len(names):
            raise Flaw("row", repr(row.values))
        if not any(it.skips for it in row.marks):
            rows.append(dict(zip(names, row.values, strict=True)))
    return rows


class Fixtures:
    """Those of one call. `lasting` holds the values of a wider scope."""

    def __init__(self, known: Mapping[str, Fixture], lasting: Arguments, stack: ExitStack) -> None:
        self.known, self.lasting, self.stack = known, lasting, stack
        self.values: Arguments = {}

    def arguments(
        self, function: Callable[..., object], case: Arguments, marks: list[Mark]
    ) -> Arguments:
        self.values = dict(case)
        used = [name for it in marks if it.name == "usefixtures" for name in it.args]
        for name in [name for name, it in self.known.items() if it.autouse] + used:
            self.value(name)
        taken = inspect.signature(function).parameters
        given = {name: value for name, value in case.items() if name in taken}
        return given | {name: self.value(name) for name in required(function)}

    def value(self, name: str) -> object:
        if name not in self.values and name not in self.known:
            raise Flaw("no-fixture", name)
        if name in self.values:
            return self.values[name]
        fixture = self.known[name]
        home = self.values if fixture.scope == "function" else self.lasting
        if name not in home:
            function = fixture.function
            made = function(**{it: self.value(it) for it in required(function)})
            if inspect.isgeneratorfunction(function):
                generator, made = made, next(made)
                if home is self.values:
                    self.stack.callback(next, generator, None)
            home[name] = made
        return home[name]
