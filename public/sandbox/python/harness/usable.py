"""Picks out the assertions that can stand alone. They are parsed and never run."""

import ast
import builtins

from .flaws import flaw_of

AS_ASSERT = {
    "assertEqual": "({}) == ({})",
    "assertNotEqual": "({}) != ({})",
    "assertTrue": "({})",
    "assertFalse": "not ({})",
    "assertIsNone": "({}) is None",
}


def assertions(texts: list[str]) -> list[str]:
    distinct: dict[str, str] = {}
    for text in texts:
        try:
            node = assertion(text)
        except (SyntaxError, ValueError, IndexError, RecursionError, MemoryError):
            continue
        if node and stands_alone(node):
            distinct.setdefault(ast.dump(node.test), ast.unparse(node))
    return list(distinct.values())


def assertion(text: str) -> ast.Assert | None:
    # Compiling also refuses what only parses, such as `await` outside a function.
    compile(text, "<test>", "exec")
    match ast.parse(text).body:
        case [ast.Assert() as node] if not flaw_of(node):
            return node
        case [ast.Expr(ast.Call(ast.Attribute(ast.Name("self"), name), args))] if name in AS_ASSERT:
            return assertion("assert " + AS_ASSERT[name].format(*map(ast.unparse, args)))
    return None


def stands_alone(node: ast.Assert) -> bool:
    """It calls something, and needs no variable from the lines around it."""
    nodes = list(ast.walk(node))
    calls = [it.func for it in nodes if isinstance(it, ast.Call)]
    names = [it for it in nodes if isinstance(it, ast.Name)]
    known = {it.id for it in names if it in calls or isinstance(it.ctx, ast.Store)}
    known |= {it.arg for it in nodes if isinstance(it, ast.arg)}
    return bool(calls) and all(it.id in known or hasattr(builtins, it.id) for it in names)
