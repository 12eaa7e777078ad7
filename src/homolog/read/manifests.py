"""What a project's manifests say: the names of its dependencies, and its npm scripts.

Only names are wanted, as words to match on, so they are found by patterns. Importing a parser for each format would
take longer than all the rest. Results are kept by the manifest's text, which seldom changes between revisions.
"""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from homolog.model.errors import LimitError, UnreadableFileError
from homolog.syntax.data import parse_json
from homolog.syntax.masking import mask


class Format(NamedTuple):
    section: str  # The pattern of a list of dependencies. Empty if the whole file is one.
    name: str  # The pattern of a name in such a list.


class Package(NamedTuple):
    """What is wanted of a package.json."""

    scripts: frozenset[str] = frozenset()
    floating: tuple[str, ...] = ()  # The dependencies that have a range for a version, masked.


_JSON_OBJECT = r"\s*+:\s*+\{([^{}]*+)"
_JSON_KEY = r'"([^"]++)"\s*+:'
_TOML_ARRAY = r' ?= ?\[((?:[^\]"]|"[^"]*+")*+)'
_TOML_TABLE = r"\]\n((?:[^\[\n].*+\n|\n)*+)"
FORMATS = {
    "package.json": Format(rf'"(?:dependencies|devDependencies)"{_JSON_OBJECT}', _JSON_KEY),
    "composer.json": Format(rf'"require(?:-dev)?"{_JSON_OBJECT}', _JSON_KEY),
    "pyproject.toml": Format(rf"(?m)^(?:dependencies|dev|test){_TOML_ARRAY}", r'"([A-Za-z][\w.-]*+)[^"]*+"'),
    "Cargo.toml": Format(rf"(?m)^\[[\w.-]*dependencies{_TOML_TABLE}", r"(?m)^[\w-]+"),
    "requirements.txt": Format("", r"(?m)^[A-Za-z][\w.-]*+(?![+:])"),
    "go.mod": Format("", r"(?m)^(?:require |\t)[\w.-]++/([\w./-]++) v\S++$"),
    "Gemfile": Format("", r"""(?m)^ *+gem ["']([\w-]+)"""),
}
_RANGES = ("^", "~", ">", "*", "latest")


@lru_cache(maxsize=64)
def dependencies(file_name: str, text: str) -> frozenset[str]:
    """Return the names that a manifest depends on, unmasked."""
    section, name = FORMATS[file_name]
    lists = re.findall(section, text) if section else [text]
    return frozenset(found for listed in lists for found in re.findall(name, listed))


@lru_cache(maxsize=8)
def read_package(text: str) -> Package:
    try:
        package = parse_json(text, comments=True)[0] if text else None
    except (UnreadableFileError, LimitError):
        return Package()
    versions = _table(package, "dependencies")
    floating = [mask(name) for name, version in versions.items() if str(version).startswith(_RANGES)]
    return Package(frozenset(_table(package, "scripts")), tuple(floating))


def _table(package: Any, key: str) -> dict[str, Any]:
    table = package.get(key) if isinstance(package, dict) else None
    return table if isinstance(table, dict) else {}
