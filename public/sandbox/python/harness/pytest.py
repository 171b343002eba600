"""The part of pytest that tests of a function use. `import pytest` gives this module."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from numbers import Complex
from typing import Any, NoReturn
from unittest import SkipTest

from .report import PROGRAM, Flaw, lines_in, message

__all__ = ["approx", "fail", "fixture", "main", "mark", "param", "raises", "skip"]


def __getattr__(name: str) -> NoReturn:
    if name.startswith("_"):
        raise AttributeError(name)
    raise Flaw("unsupported", f"pytest.{name}")


def refuse_options(function: str, options: Iterable[str]) -> None:
    for option in options:
        raise Flaw("unsupported", f"pytest.{function}({option}=…)")


class Failed(AssertionError):
    pass


def fail(reason: str = "", pytrace: bool = True) -> NoReturn:
    raise Failed(reason)


def skip(reason: str = "") -> NoReturn:
    raise SkipTest(reason)


def main(*_: object, **__: object) -> int:
    """The tests are run once, after the last statement."""
    return 0


class Raises:
    """Both the context manager and the record of the exception that it gives."""

    value: BaseException

    def __init__(self, expected: Any, pattern: str | None) -> None:
        self.expected = expected if isinstance(expected, tuple) else (expected,)
        self.pattern = pattern

    def __enter__(self) -> "Raises":
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if error is None:
            fail(f"did not raise {' or '.join(it.__name__ for it in self.expected)}")
        # `raises(Exception)` is not met by a name that is missing.
        is_missing = isinstance(error, NameError | Flaw) and not lines_in(PROGRAM, error)
        if not isinstance(error, self.expected) or is_missing and NameError not in self.expected:
            return False
        self.value, self.type, self.typename = error, type(error), type(error).__name__
        return self.pattern is None or self.match(self.pattern)

    def match(self, pattern: str) -> bool:
        text = "\n".join([message(self.value), *getattr(self.value, "__notes__", [])])
        if not re.search(pattern, text):
            fail(f"the message {text!r} does not match {pattern!r}")
        return True

    def errisinstance(self, kind: Any) -> bool:
        return isinstance(self.value, kind)


def raises(expected_exception: Any, *call: Any, **options: Any) -> Raises:
    if not call:
        refuse_options("raises", options.keys() - {"match"})
        return Raises(expected_exception, options.get("match"))
    with Raises(expected_exception, None) as caught:
        call[0](*call[1:], **options)
    return caught


class approx:
    def __init__(
        self, expected: Any, rel: Any = None, abs: Any = None, nan_ok: bool = False
    ) -> None:
        items = expected.values() if isinstance(expected, Mapping) else expected
        is_nested = is_collection(expected) and any(map(is_collection, items))
        if is_nested or isinstance(expected, set | frozenset):
            raise Flaw("unsupported", f"pytest.approx({expected!r})")
        self.expected, self.rel, self.abs, self.nan_ok = expected, rel, abs, nan_ok

    def __repr__(self) -> str:
        given = [("rel", self.rel), ("abs", self.abs)]
        options = "".join(f", {name}={it}" for name, it in given if it is not None)
        return f"approx({self.expected!r}{options})"

    def __bool__(self) -> NoReturn:
        raise Flaw("cannot-fail", f"assert {self!r}")

    def __eq__(self, actual: Any) -> bool:
        expected = self.expected
        if not is_collection(expected):
            return self.is_near(actual, expected)
        if not is_collection(actual) or len(actual) != len(expected):
            return False
        if isinstance(expected, Mapping) != isinstance(actual, Mapping):
            return False
        if isinstance(expected, Mapping):
            return all(it in actual and self.is_near(actual[it], expected[it]) for it in expected)
        return all(map(self.is_near, actual, expected))

    def is_near(self, actual: Any, expected: Any) -> bool:
        if isinstance(expected, bool):
            return actual is expected
        if actual == expected:
            return True
        if not all(isinstance(it, Complex | Decimal) for it in (actual, expected)):
            return False
        if expected != expected:
            return self.nan_ok and bool(actual != actual)
        if abs(expected) == float("inf"):
            return False
        number: Any = Decimal if isinstance(expected, Decimal) else float
        tolerance = number("1e-12" if self.abs is None else self.abs)
        # `abs` alone turns the relative tolerance off.
        if self.rel is not None or self.abs is None:
            relative = number("1e-6" if self.rel is None else self.rel)
            tolerance = max(tolerance, relative * abs(expected))
        return bool(abs(expected - actual) <= tolerance)


def is_collection(value: object) -> bool:
    return isinstance(value, Mapping | Sequence) and not isinstance(value, str | bytes)


@dataclass
class Mark:
    name: str
    args: tuple[Any, ...]
    options: dict[str, Any]

    def __call__(self, *args: Any, **options: Any) -> Any:
        if len(args) == 1 and callable(args[0]) and not options:
            args[0].pytestmark = [*marks_of(args[0]), self]
            return args[0]
        if self.name == "parametrize":
            refuse_options("mark.parametrize", options.keys() - {"argnames", "argvalues", "ids"})
        return Mark(self.name, args, options)

    @property
    def skips(self) -> bool:
        """A test that is expected to fail says nothing about an answer either."""
        condition = self.args[0] if self.args else self.options.get("condition", True)
        return self.name == "skip" or self.name in ("skipif", "xfail") and bool(condition)


class Marks:
    def __getattr__(self, name: str) -> Mark:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in ("asyncio", "anyio") or name != "parametrize" and name.startswith("param"):
            raise Flaw("unsupported", f"pytest.mark.{name}")
        return Mark(name, (), {})


mark = Marks()


def marks_of(holder: object) -> list[Mark]:
    return listed(getattr(holder, "pytestmark", []))


def listed(marks: Mark | Iterable[Mark]) -> list[Mark]:
    return [marks] if isinstance(marks, Mark) else list(marks)


class param:
    def __init__(self, *values: object, marks: Mark | Iterable[Mark] = (), id: object = None):
        self.values, self.marks = values, listed(marks)


@dataclass
class Fixture:
    function: Callable[..., Any]
    scope: str
    autouse: bool


def fixture(
    function: Any = None, *, scope: str = "function", autouse: bool = False, **options: object
) -> Any:
    refuse_options("fixture", options)
    if function is None:
        return lambda it: Fixture(it, scope, autouse)
    return Fixture(function, scope, autouse)
