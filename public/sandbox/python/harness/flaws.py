"""Tests that cannot mean what their author wanted."""

import ast
from collections import Counter
from collections.abc import Iterator

from .names import Definition
from .report import Flaw


def refuse_flaws(tree: ast.Module) -> None:
    # There a bare comparison may be what is meant to raise.
    blocks = [it.body for it in ast.walk(tree) if isinstance(it, ast.With | ast.Try)]
    tried = [it for block in blocks for it in block if isinstance(it, ast.Expr)]
    comparisons = {it for it in tried if isinstance(it.value, ast.Compare)}
    for node in ast.walk(tree):
        if node not in comparisons and (flaw := flaw_of(node)):
            assert isinstance(node, ast.stmt)
            raise Flaw(flaw, ast.unparse(node), node.lineno)
        if isinstance(node, ast.Module | ast.ClassDef):
            tests = [it for it in node.body if isinstance(it, Definition)]
            counts = Counter(it.name for it in tests if it.name.lower().startswith("test"))
            for twice in (it for it in reversed(tests) if counts[it.name] > 1):
                raise Flaw("twice", twice.name, twice.lineno)


def flaw_of(node: ast.AST) -> str | None:
    match node:
        case ast.Assert(test, message) if cannot_fail(test, message):
            return "cannot-fail"
        case ast.Expr(ast.Call(ast.Attribute(_, "assertTrue"), [test, *rest])):
            return "cannot-fail" if cannot_fail(test, next(iter(rest), None)) else None
        case ast.Expr(ast.Compare()):
            return "not-asserted"
        case ast.Expr(ast.Call(ast.Attribute(_, "raises" | "assertRaises"), [_])):
            return "not-asserted"
    return None


def cannot_fail(test: ast.expr, message: ast.expr | None) -> bool:
    # `assert f(1), 2` takes the expected value for a message.
    match test, message:
        case ast.Call(), ast.Constant(int() | float()):
            return True
        case ast.Call(), ast.List(items) if all(isinstance(it, ast.Constant) for it in items):
            return True
        # `assert True` is a placeholder, which is passed over.
        case ast.Constant(int()), _:
            return False
    return is_always_true(test)


def is_always_true(node: ast.expr) -> bool:
    match node:
        case ast.Constant(value):
            return bool(value)
        case ast.Tuple(items) | ast.List(items) | ast.Set(items):
            return any(not isinstance(it, ast.Starred) for it in items)
        case ast.Dict(keys):
            return any(keys)
        case ast.JoinedStr(parts):
            return any(isinstance(it, ast.Constant) for it in parts)
        case ast.ListComp(ast.Compare(), loops):
            return not any(it.ifs for it in loops)
        case ast.BoolOp(ast.Or(), values):
            return any(map(is_always_true, values))
    return isinstance(node, ast.Lambda | ast.GeneratorExp)


def mend(tree: ast.AST) -> None:
    """`assert (test, "why")` asserts a pair, but there is no doubt about what it means."""
    for node in ast.walk(tree):
        match node:
            case ast.Assert(ast.Tuple([test, ast.Constant(str()) | ast.JoinedStr() as why]), None):
                node.test, node.msg = test, why


def never_called(tree: ast.Module) -> Iterator[ast.FunctionDef]:
    """The plain functions that nothing in the tests names."""
    named = {it.id for it in ast.walk(tree) if isinstance(it, ast.Name)}
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and not node.decorator_list and node.name not in named:
            yield node
