"""The short `repr` of a result. A tuple's own would print every record in it."""

_LONGEST = 60


def brief(result: object, **facts: object) -> str:
    """Write `<Drift passed=False changes=3>`, leaving out the facts that are None."""
    shown = [f"{name}={_short(value)}" for name, value in facts.items() if value is not None]
    return f"<{type(result).__name__} {' '.join(shown)}>"


def _short(value: object) -> str:
    if not isinstance(value, str):
        return repr(value)
    text = str(value)  # A member of an enum is shown as its text.
    return repr(text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…")
