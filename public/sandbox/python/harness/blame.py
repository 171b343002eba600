"""Whether an exception comes of a mistake in the tests or the script, whatever the answer."""

import ast
import re
import sys
import unittest
from types import ModuleType

from .report import PROGRAM, Flaw, lines_in, message

PACKAGES = sys.stdlib_module_names | {"pytest", "numpy", "np", "pandas", "pd", "mock"}
# What tests import by name. Those that a task might ask for, such as `gcd`, are not here.
HELPERS = {
    *("approx", "raises", "mark", "fixture", "isclose", "deepcopy", "patch", "Mock", "MagicMock"),
    *("TestCase", "Counter", "OrderedDict", "defaultdict", "deque", "namedtuple", "StringIO"),
    *("Decimal", "Fraction", "datetime", "date", "timedelta", "sqrt", "randint", "dataclass"),
    *("Any", "List", "Dict", "Set", "Tuple", "Optional", "Union", "Callable", "ANY"),
}
# What a script can get out of an answer.
DATA = (str, list, dict, int, float, re.Match)


class Blame:
    def __init__(self, tests: ast.AST, has_answer: bool) -> None:
        """`has_answer`: the answer defines at least one of the names that the tests use."""
        nodes = list(ast.walk(tests))
        self.called = {getattr(it.func, "id", "") for it in nodes if isinstance(it, ast.Call)}
        self.dotted = {getattr(it.value, "id", "") for it in nodes if isinstance(it, ast.Attribute)}
        self.has_answer = has_answer

    def is_on_tests(self, error: BaseException) -> bool:
        if lines_in(PROGRAM, error):
            return False
        if isinstance(error, NameError) and error.name and type(error) is NameError:
            return self.is_not_the_answers(error.name)
        if isinstance(error, AttributeError) and isinstance(error.obj, unittest.TestCase):
            return (error.name or "").startswith("assert")
        return is_slip(error)

    def is_not_the_answers(self, name: str) -> bool:
        """A missing function, class or constant is one that the answer was to define."""
        if name in PACKAGES and name in self.dotted:
            return True
        is_variable = name not in self.called and not name[0].isupper()
        return self.has_answer and (name in HELPERS or is_variable)


def is_slip(error: BaseException) -> bool:
    if isinstance(error, Flaw | NameError):
        return True
    if isinstance(error, ImportError):
        return error.name not in ("solution", "__main__")
    owner = error.obj if isinstance(error, AttributeError) else None
    return isinstance(owner, ModuleType) and owner is not sys.modules.get("solution")


def is_on_script(error: BaseException, source: str, output: str) -> bool:
    """Any other exception is taken to come of what the answer holds, as with `json.loads`."""
    if is_slip(error) or isinstance(error, re.error):
        return True
    if isinstance(error, AttributeError) and error.obj is not None:
        is_known = any(hasattr(kind, error.name or "") for kind in DATA)
        return error.obj is output or not (is_known or isinstance(error.obj, ast.AST))
    if isinstance(error, TypeError):
        # Until it is parsed the answer is text, whatever it says.
        is_parsed = re.search(r"load|eval|decode|parse|reduce", source)
        return not (is_parsed or "NoneType" in message(error)) or is_bad_call(error)
    return False


def is_bad_call(error: TypeError) -> bool:
    return bool(re.search(r"\(\) (takes|missing|got an unexpected)", message(error)))
