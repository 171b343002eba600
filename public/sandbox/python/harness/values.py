"""Values as people read them, and as plain literals for the page to compare."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from json import dumps
from typing import Any

SHOWN = 400
MAX_LITERAL = 2_000_000


def shorten(text: str) -> str:
    return text if len(text) <= SHOWN else text[:SHOWN] + "…"


def show(value: object) -> str:
    kind = type(value)
    # The default holds an address, which differs from trial to trial.
    if kind.__repr__ is object.__repr__ or kind.__name__ in ("generator", "coroutine", "function"):
        return f"<{kind.__name__} object>"
    try:
        return shorten(repr(value))
    except Exception:
        return f"<{kind.__name__} object>"


def describe(value: object) -> dict[str, str]:
    with long_integers():
        try:
            text = literal(value)
        except (TypeError, ValueError, RecursionError):
            return {"actual": show(value)}
        return {"actual": show(value), **({"literal": text} if len(text) <= MAX_LITERAL else {})}


@contextmanager
def long_integers() -> Iterator[None]:
    """Python refuses to write more than 4,300 digits."""
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(100_000)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(limit)


def literal(value: Any, depth: int = 0) -> str:
    """It takes only real numbers, strings and collections, and calls no method of a subclass."""
    kind = type(value)
    if value is None or kind is bool:
        return repr(value)
    if issubclass(kind, str):
        return dumps(value, ensure_ascii=False)
    base: Any
    for base in (int, float, bytes):
        if issubclass(kind, base):
            return str(base.__repr__(value))
    if depth > 128:
        raise ValueError("it is nested too deeply, or holds itself")
    if issubclass(kind, dict):
        entries = (f"{literal(k, depth + 1)}:{literal(v, depth + 1)}" for k, v in dict.items(value))
        return f"{{{','.join(entries)}}}"
    for base in (list, tuple, set, frozenset):
        if issubclass(kind, base):
            items = ",".join([literal(it, depth + 1) for it in base.__iter__(value)])
            return f"[{items}]" if base in (list, tuple) else f"set([{items}])"
    raise TypeError("it has no literal")
