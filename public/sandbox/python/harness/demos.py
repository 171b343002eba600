"""Leaves out the lines of an answer that only try its functions out."""

import ast

from .names import Definition, binds, own_nodes, reads

INTERACTIVE = {"sys.stdin", "sys.argv", "unittest.main", "pytest.main", "doctest.testmod"}


def without_demos(tree: ast.Module, wanted: set[str], setup_lines: int) -> ast.Module:
    """What the tests need always runs, and so does the setup."""
    if not any(isinstance(it, Definition | ast.Lambda) for it in own_nodes(tree)):
        return tree
    facts = [(node, binds(node), reads(node)) for node in tree.body]
    needed = set(wanted)
    while more := {name for _, gives, uses in facts if gives & needed for name in uses} - needed:
        needed |= more

    functions = {name: fact for fact in facts if is_function(fact[0]) for name in fact[1]}
    asking = {name for name, (node, _, uses) in functions.items() if is_interactive(node, uses)}
    while more := {name for name, (_, _, uses) in functions.items() if uses & asking} - asking:
        asking |= more

    body: list[ast.stmt] = []
    skipped: set[str] = set()
    tried = set(functions)
    for node, gives, uses in facts:
        tries_out = bool(uses & tried)
        if node.lineno <= setup_lines or gives & needed or is_function(node):
            body.append(node)
        elif is_interactive(node, uses) or uses & (asking | skipped) or tries_out and shows(node):
            skipped |= gives
            continue
        elif tries_out:
            # It may fill a table, so it runs; it may show an error, so that does not count.
            tried |= gives
            handler = ast.ExceptHandler(ast.Name("Exception", ast.Load()), None, [ast.Pass()])
            body.append(ast.copy_location(ast.Try([node], [handler], [], []), node))
        else:
            body.append(node)
        skipped -= gives
    return ast.fix_missing_locations(ast.Module(body, []))


def is_function(node: ast.stmt) -> bool:
    return isinstance(node, Definition) or isinstance(getattr(node, "value", None), ast.Lambda)


def is_interactive(node: ast.stmt, uses: set[str]) -> bool:
    attributes = (it for it in ast.walk(node) if isinstance(it, ast.Attribute))
    dotted = {f"{getattr(it.value, 'id', '')}.{it.attr}" for it in attributes}
    opens = "open" in uses and not is_function(node)
    return opens or bool(uses & {"input", "stdin", "argv"} or dotted & INTERACTIVE)


def shows(node: ast.stmt) -> bool:
    """Whether it does nothing but print, assert or exit."""
    match node:
        case ast.Assert() | ast.Expr(
            ast.Call(ast.Name("print" | "exit") | ast.Attribute(ast.Name("sys"), "exit"))
        ):
            return True
        case ast.For() | ast.If():
            return all(map(shows, node.body + node.orelse))
    return False
