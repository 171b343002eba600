"""Which global names a statement binds, and which it reads."""

import ast
from collections.abc import Iterable, Iterator

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Scope = Definition | ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """`node` and all under it, short of the inside of any function, class or comprehension."""
    pending = [node]
    while pending:
        yield (it := pending.pop())
        if not isinstance(it, Scope):
            pending += ast.iter_child_nodes(it)


def binds(node: ast.AST) -> set[str]:
    return bound(own_nodes(node))


def bound(nodes: Iterable[ast.AST]) -> set[str]:
    names = set()
    for node in nodes:
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.ExceptHandler(name=str(name)):
                names.add(name)
            case ast.alias(name, other):
                names.add(other or name.partition(".")[0])
            case _ if isinstance(node, Definition):
                names.add(node.name)
    return names


def reads(node: ast.AST) -> set[str]:
    names = set()
    for it in own_nodes(node):
        if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Load):
            names.add(it.id)
        elif isinstance(it, Scope):
            parts = list(ast.iter_child_nodes(it))
            inside = [inner for part in parts for inner in own_nodes(part)]
            shared = {name for g in inside if isinstance(g, ast.Global) for name in g.names}
            # A method does not see the other names of its class.
            local = set() if isinstance(it, ast.ClassDef) else bound(inside) - shared
            names |= {name for part in parts for name in reads(part)} - local
    return names


def wanted(tests: ast.AST) -> set[str]:
    """The names that tests use and leave to others to define."""
    imports = [it for it in ast.walk(tests) if isinstance(it, ast.ImportFrom)]
    imported = {name.name for it in imports if it.module == "solution" for name in it.names}
    attributes = {
        it.attr
        for it in ast.walk(tests)
        if isinstance(it, ast.Attribute) and getattr(it.value, "id", "") == "solution"
    }
    assignments = [it for it in ast.iter_child_nodes(tests) if isinstance(it, ast.Assign)]
    wrapped = {name for it in assignments for name in reads(it) & binds(it)}
    return reads(tests) - binds(tests) | wrapped | imported | attributes
