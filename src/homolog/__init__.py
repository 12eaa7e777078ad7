"""Similarity search and drift detection for AI agent harnesses.

Each command is a function of the same name. It returns a record whose `to_json()` is what
`--format json` prints, or raises `HomologError`.

The public names are listed in `__init__.pyi`. Each is imported on first use, so that no command pays for
another's dependencies.
"""

from functools import cache

from homolog.model.version import VERSION

__version__ = VERSION


@cache
def _public() -> dict[str, str]:
    """Map each public name to its module."""
    import ast
    from pkgutil import get_data

    statements = ast.parse(get_data(__name__, "__init__.pyi")).body
    imports = [statement for statement in statements if isinstance(statement, ast.ImportFrom)]
    return {imported.name: statement.module for statement in imports for imported in statement.names}


def __dir__() -> list[str]:
    return [*_public(), "__version__"]


def __getattr__(name: str) -> object:
    if name == "__all__":
        return [*_public()]
    if name not in _public():
        raise AttributeError(f"module 'homolog' has no attribute {name!r}")
    value = globals()[name] = getattr(__import__(_public()[name], fromlist=[name]), name)
    return value
