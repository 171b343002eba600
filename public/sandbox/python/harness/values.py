"""Values as people read them, and as JSON for the page to compare."""

from json import dumps

SHOWN = 400
MAX_JSON = 2_000_000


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
    """The encoder takes only real numbers, strings, lists and dicts, and never calls `__eq__`."""
    try:
        text = dumps(value, allow_nan=False, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError):
        return {"actual": show(value)}
    return {"actual": show(value), **({"json": text} if len(text) <= MAX_JSON else {})}
