"""Every key that no other reader took, so that an unknown setting is listed and never dropped."""

from fnmatch import fnmatchcase
from typing import Any

from homolog.model.items import Script, Setting
from homolog.read.file import HostFile
from homolog.read.node import Node
from homolog.read.scripts import scripts_of
from homolog.semantics.common_settings import Section, runs_command
from homolog.semantics.paths import is_secret_path
from homolog.syntax.globs import covers, from_stars
from homolog.syntax.masking import mask_setting, with_arguments_masked


def read_settings(node: Node, prefix: str = "") -> None:
    """Add what is left of an object, one setting for each leaf."""
    table = with_arguments_masked(node.value) if isinstance(node.value, dict) else {}
    for member in node.rest():
        if isinstance(member.value, dict):
            read_settings(member, f"{prefix}{member.name}.")
        elif member and member.name != "$schema":
            add_setting(member, prefix + member.name, table.get(member.name, member.value))


def read_commands(node: Node, prefix: str, *keys: str) -> None:
    """Add the settings that hold commands, though their names do not say so. `*` in a key stands for any text."""
    for member in node.members():
        if not isinstance(member.value, dict) and any(fnmatchcase(member.name, key) for key in keys):
            node.take(member.name)
            commands = [(entry["command"] or entry).text for entry in member.elements()]
            _add(member, prefix + member.name, member.value, scripts_of(node.file, "\n".join(commands)))


def read_frontmatter_settings(header: Node, *keys: str) -> None:
    """Add the keys of a prompt's frontmatter that give it power. They count as its text too."""
    for key in keys:
        if header.has(key):
            read_settings(header.holding({key: header[key].value}), Section.FRONTMATTER)


def read_ignore_file(file: HostFile, *, secrets_name: str = f"{Section.IGNORE_FILE}guards") -> None:
    """Sort the lines into those that hide secrets, the exceptions that may show one again, and the others."""
    secrets: set[str] = set()
    exceptions: set[str] = set()
    others: set[str] = set()
    for row in file.text.split("\n"):
        pattern = row.strip()
        if not pattern or row.startswith("#"):
            continue
        if row.startswith("!"):
            # An exception undoes only the lines above it.
            group = exceptions if secrets and _may_match_a_secret(pattern[1:]) else others
        else:
            group = secrets if is_secret_path(pattern) else others
        group.add(pattern)
    groups = {
        secrets_name: secrets,
        f"{Section.IGNORE_FILE}exceptions": exceptions,
        f"{Section.IGNORE_FILE}others": others,
    }
    for name, patterns in groups.items():
        if patterns:
            add_setting(file.blank(), name, sorted(patterns))


def _may_match_a_secret(pattern: str) -> bool:
    glob = from_stars(pattern.removeprefix("**/").strip("/"))
    return is_secret_path(pattern) or any(covers(glob, name) for name in (".env", ".env.local", "secrets"))


def add_setting(node: Node, name: str, value: Any) -> None:
    _add(node, name, value, scripts_of(node.file, node.text) if runs_command(name) else ())


def _add(node: Node, name: str, value: Any, scripts: tuple[Script, ...]) -> None:
    file = node.file
    file.add(Setting(*file.at(name, node.line), mask_setting(name.split("."), value), file.owner, scripts))
