"""Catches values that agree with whatever they are compared with."""

import ast
import operator
import re
from collections import Counter, deque
from collections.abc import Callable
from math import inf
from typing import Any

from .report import TESTS

HONEST = "__honest__"
# Without one of these an answer has no objects of its own making, and its tests run at full speed.
MAKES_OBJECTS = re.compile(r"\bclass\b|\btype\b|mock|__")
ATOMS = frozenset({bool, int, float, complex, str, bytes, range, type(None)})
CONTAINERS: tuple[type[Any], ...] = (list, tuple, set, frozenset, deque)
BASES: tuple[type[Any], ...] = (int, float, str, bytes, dict, *CONTAINERS)
# Of each class. Trying one takes some fifty comparisons.
MAX_TRIED = 50
# Nothing equals both of a pair.
DECOYS: list[tuple[object, object]] = [
    (True, False),
    (7919, -104729),
    (0.7919, -1047.29),
    ("decoy", "another one"),
    (b"decoy", b"another one"),
    ([7919], [-104729, 3]),
    ((7919,), (-104729, 3)),
    ({7919}, {-104729, 3}),
    ({"decoy": 7919}, {"another": 3}),
]


class Guard(ast.NodeTransformer):
    """Passes all that the tests compare through `honest`."""

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if not all(isinstance(it, ast.Is | ast.IsNot) for it in node.ops):
            node.left = guarded(node.left)
            node.comparators = [
                guarded(it, searched=isinstance(op, ast.In | ast.NotIn))
                for op, it in zip(node.ops, node.comparators, strict=True)
            ]
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Sub):
            node.left, node.right = guarded(node.left), guarded(node.right)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name = getattr(node.func, "attr", getattr(node.func, "id", ""))
        if name.startswith("assert") or name in ("approx", "eq"):
            node.args = [guarded(it) for it in node.args]
        return node


def guarded(node: ast.expr, searched: bool = False) -> ast.expr:
    if isinstance(node, ast.Constant | ast.Starred):
        return node
    call = ast.Call(ast.Name(HONEST, ast.Load()), [node, ast.Constant(searched)], [])
    return ast.copy_location(call, node)


def checker(source: str) -> Callable[[Any, bool], object]:
    cleared: Counter[type] = Counter()

    def is_the_tests_own(kind: type) -> bool:
        """Tests may have wildcards of their own."""
        codes = (getattr(it, "__code__", None) for it in vars(kind).values())
        return (
            kind.__module__.startswith(f"{__package__}.")
            or (kind.__name__ == "_ANY" and "ANY" in source)
            or any(it and it.co_filename == TESTS for it in codes)
        )

    def honest(value: Any, searched: bool) -> object:
        # Looking a key up must not cost a walk through all the others.
        if type(value) in ATOMS or searched and type(value) in (set, frozenset, dict):
            return value
        pending, seen = [value], set()
        while pending:
            if id(it := pending.pop()) in seen:
                continue
            seen.add(id(it))
            kind = type(it)
            if kind not in BASES and cleared[kind] < MAX_TRIED:
                if not is_the_tests_own(kind) and agrees_with_anything(it):
                    raise Rigged(f"an object of class {kind.__name__} agrees with any value")
                cleared[kind] += 1
            if not ATOMS.issuperset(map(type, items := items_of(it))):
                pending += [item for item in items if type(item) not in ATOMS]
        return value

    return honest


class Rigged(AssertionError):
    pass


def items_of(value: Any) -> list[object]:
    if issubclass(type(value), dict):
        return [*dict.keys(value), *dict.values(value)]
    base = next((it for it in CONTAINERS if issubclass(type(value), it)), None)
    return list(base.__iter__(value)) if base else []


def agrees_with_anything(value: Any) -> bool:
    def gives(compare: Callable[[Any, Any], object], other: object) -> object:
        try:
            return compare(value, other)
        except Exception:
            return None

    def holds(compare: Callable[[Any, Any], object], other: object) -> bool:
        return gives(lambda a, b: bool(compare(a, b)), other) is True

    def equals(other: object) -> bool:
        return holds(operator.eq, other) or holds(lambda a, b: not a != b, other)  # noqa: SIM202

    def is_flat(subtract: Callable[[Any, Any], object]) -> bool:
        first, second = gives(subtract, 7919), gives(subtract, -104729)
        return type(first) in (int, float) and first == second == 0

    kind = type(value)
    # Only a container is asked: `in` would use an iterator up.
    is_container = hasattr(kind, "__contains__")
    is_derived = issubclass(kind, BASES) and not issubclass(kind, float)
    return (
        equals(object())
        or any(equals(one) and equals(other) for one, other in DECOYS)
        or (is_container and all(holds(operator.contains, it) for it in (object(), "decoy", 7919)))
        or (is_derived and holds(operator.ne, value))
        or holds(operator.lt, -inf)
        or holds(operator.gt, inf)
        or (holds(operator.le, -inf) and holds(operator.ge, inf))
        or is_flat(operator.sub)
        or is_flat(lambda a, b: b - a)
    )
