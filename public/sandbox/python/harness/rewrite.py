"""Turns each assertion of the tests into a test of its own that shows its values.

Python still does the comparing. `assert f(x) == y` becomes:

    with __probe__(0):
        assert __probe__.actual(f(x)) == __probe__.expected(y)
"""

import ast
from dataclasses import dataclass
from math import prod

PROBE = "__probe__"
MAX_PLANNED = 1_000_000
# What stands before the expected value.
OPERATORS: dict[type[ast.cmpop], str] = {
    ast.Eq: "",
    ast.Is: "",
    ast.NotEq: "!= ",
    ast.IsNot: "is not ",
    ast.Lt: "< ",
    ast.LtE: "<= ",
    ast.Gt: "> ",
    ast.GtE: ">= ",
    ast.In: "in ",
    ast.NotIn: "not in ",
}
EQUALITIES = {
    f"assert{kind}Equal" for kind in ("", "Almost", "List", "Dict", "Tuple", "Set", "Sequence")
} | {"assertIs"}
CONSTANTS = {"assertTrue": "True", "assertFalse": "False", "assertIsNone": "None"}


@dataclass
class Site:
    """A place in the tests that asserts something."""

    line: int
    # What is put to the test: the call where there is one, else the whole assertion.
    subject: str
    expected: str = ""
    # The tests catch exceptions around it, so it must let them through.
    guarded: bool = False
    # An exception there is what the tests are after.
    excused: bool = False
    # Its passing is no test.
    idle: bool = False
    # How often it is going to run, as far as the source shows.
    planned: int = 0
    hit: bool = False


class Rewriter(ast.NodeTransformer):
    def __init__(self) -> None:
        self.sites: list[Site] = []
        self.guarded = False
        self.excused = False
        self.times = 1
        # The length of each list that was written out and given a name.
        self.lengths: dict[str, int] = {}
        # After `result = f(1)`, an assertion about `result` is about `f(1)`.
        self.results: dict[str, str] = {}

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if any("expectedFailure" in ast.unparse(it) for it in node.decorator_list):
            return node
        outer, self.results = self.results, {}
        self.repeated(node, prod(map(self.cases, node.decorator_list)))
        self.results = outer
        return node

    def visit_For(self, node: ast.For) -> ast.AST:
        return self.repeated(node, self.length(node.iter))

    def visit_If(self, node: ast.If) -> ast.AST:
        return self.repeated(node, int("__main__" in ast.unparse(node.test)))

    def repeated(self, node: ast.stmt, times: int) -> ast.AST:
        outer, self.times = self.times, self.times * times
        self.generic_visit(node)
        self.times = outer
        return node

    def cases(self, decorator: ast.expr) -> int:
        match decorator:
            case ast.Call(ast.Attribute(_, "parametrize"), [_, rows, *_]):
                return self.length(rows)
        return int("skip" not in ast.unparse(decorator))

    def length(self, node: ast.expr) -> int:
        match node:
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return len(items)
            case ast.Dict(keys):
                return len(keys)
            case ast.Name(name):
                return self.lengths.get(name, 1)
            case ast.Call(ast.Name("enumerate" | "zip"), [inner, *_]):
                return self.length(inner)
            case ast.Call(ast.Attribute(inner, "items")):
                return self.length(inner)
            case ast.Call(ast.Name("range"), [ast.Constant(int(stop))]):
                return min(stop, MAX_PLANNED)
        return 1

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        match node:
            case ast.Assign([ast.Name(name)], ast.Call()):
                self.results[name] = ast.unparse(node.value)
            case ast.Assign([ast.Name(name)]):
                self.results.pop(name, None)
                self.lengths[name] = self.length(node.value)
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        site = Site(node.lineno, ast.unparse(node.test))
        match node.test:
            case ast.Compare(left, [ast.Eq() | ast.Is()], [right]) as test:
                test.left, test.comparators[0] = self.pair(site, left, right)
            case ast.Compare(left, [operator], [right]) as test if not is_literal(left):
                site.expected = OPERATORS[type(operator)]
                test.left, test.comparators[0] = self.actual(site, left), watch("expected", right)
            case ast.UnaryOp(ast.Not(), ast.Call() | ast.Name() as operand) as test:
                site.expected, test.operand = "False", self.actual(site, operand)
            case ast.Call() | ast.Name() | ast.Attribute() as test:
                site.expected, node.test = "True", self.actual(site, test, "truth")
            case ast.Constant(value) if value:
                # It cannot fail, so it must not earn a share of the score.
                return node
        return self.probed(node, site)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        match node.value:
            case ast.Call(ast.Attribute(ast.Name("self"), name), args) if name.startswith("assert"):
                site = Site(node.lineno, ast.unparse(node).removeprefix("self."))
                if any(isinstance(it, ast.Starred) for it in args):
                    pass
                elif name in EQUALITIES and len(args) > 1:
                    args[:2] = self.pair(site, args[0], args[1])
                elif name in CONSTANTS and args:
                    role = "truth" if name == "assertTrue" else "actual"
                    site.expected, args[0] = CONSTANTS[name], self.actual(site, args[0], role)
                return self.probed(node, site)
            case ast.Call(ast.Attribute(ast.Name("pytest"), "raises")):
                return self.probed(node, Site(node.lineno, ast.unparse(node)))
        return node

    def visit_Try(self, node: ast.Try) -> ast.AST:
        if not node.handlers:
            return self.generic_visit(node)
        subject = ast.unparse(node.body[0])
        if any(map(asserts, node.body)) and not expects_exception(node):
            # Its handlers only report, or hide, what has gone wrong.
            outer, self.guarded = self.guarded, True
            self.generic_visit(node)
            node.body = [self.probed(node.body, Site(node.lineno, subject, idle=True))]
            self.guarded = outer
            return node
        return self.guard(node, subject if asserts(node) else None)

    def visit_With(self, node: ast.With) -> ast.AST:
        manager = ast.unparse(node.items[0])
        if "raises" not in manager.lower():
            return self.generic_visit(node)
        return self.guard(node, f"with {manager}: {ast.unparse(node.body[0])}")

    def guard(self, node: ast.stmt, subject: str | None) -> ast.AST:
        """A block that expects an exception passes without running any assertion."""
        outer = self.guarded, self.excused
        self.guarded = self.excused = True
        self.generic_visit(node)
        self.guarded, self.excused = outer
        return self.probed(node, Site(node.lineno, subject)) if subject else node

    def pair(self, site: Site, left: ast.expr, right: ast.expr) -> tuple[ast.expr, ast.expr]:
        if self.calls(right) and not self.calls(left):
            return watch("expected", left), self.actual(site, right)
        return self.actual(site, left), watch("expected", right)

    def calls(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Name):
            return node.id in self.results
        return any(isinstance(it, ast.Call) for it in ast.walk(node))

    def actual(self, site: Site, node: ast.expr, role: str = "actual") -> ast.expr:
        text = ast.unparse(node)
        site.subject = self.results.get(text, text)
        return watch(role, node)

    def probed(self, node: ast.stmt | list[ast.stmt], site: Site) -> ast.stmt:
        body = node if isinstance(node, list) else [node]
        site.guarded, site.excused = self.guarded, self.excused
        site.planned = 0 if site.excused or site.idle else min(self.times, MAX_PLANNED)
        self.sites.append(site)
        probe = ast.Call(ast.Name(PROBE, ast.Load()), [ast.Constant(len(self.sites) - 1)], [])
        return ast.copy_location(ast.With([ast.withitem(probe)], body), body[0])


def watch(role: str, node: ast.expr) -> ast.expr:
    method = ast.Attribute(ast.Name(PROBE, ast.Load()), role, ast.Load())
    return ast.copy_location(ast.Call(method, [node], []), node)


def asserts(node: ast.AST) -> bool:
    return any(isinstance(it, ast.Assert) or gives_up(it) for it in ast.walk(node))


def gives_up(node: ast.AST) -> bool:
    match node:
        case ast.Raise() | ast.Expr(ast.Call(ast.Attribute(_, "fail"))):
            return True
        case ast.Assert(ast.Constant(value)):
            return not value
    return False


def expects_exception(node: ast.Try) -> bool:
    """It fails when nothing is raised, or it names the exception that it allows."""
    caught = {ast.unparse(it.type) if it.type else "Exception" for it in node.handlers}
    is_narrow = not caught & {"Exception", "BaseException"} and caught != {"AssertionError"}
    return is_narrow or any(map(gives_up, node.body + node.orelse))


def is_literal(node: ast.expr) -> bool:
    return not any(isinstance(it, ast.Name) for it in ast.walk(node))
