"""Pyodide is a 32-bit Python, and answers are written for 64 bits."""

import sys
from types import ModuleType

from .report import PROGRAM, TESTS


class WideSys(ModuleType):
    @property
    def maxsize(self) -> int:
        """The standard library hands it to C, so that gets the true one."""
        is_ours = sys._getframe(1).f_code.co_filename in (PROGRAM, TESTS)
        return 2**63 - 1 if is_ours else int(vars(self)["maxsize"])


def install() -> None:
    sys.__class__ = WideSys
