"""Every key that no other reader took, so that an unknown setting is listed and never dropped."""

from typing import Any

from homolog.model.items import Setting
from homolog.read.file import HostFile
from homolog.read.node import Node
from homolog.read.scripts import scripts_of
from homolog.semantics.common_settings import runs_command
from homolog.semantics.paths import is_secret_path
from homolog.syntax.masking import mask_setting


def read_settings(node: Node, prefix: str = "") -> None:
    """Add what is left of an object, one setting for each leaf."""
    for member in node.rest():
        if isinstance(member.value, dict):
            read_settings(member, f"{prefix}{member.name}.")
        elif member and member.name != "$schema":
            add_setting(member, prefix + member.name, member.value)


def read_ignore_file(file: HostFile) -> None:
    """Of the paths that an agent is kept from, keep those that hold secrets."""
    rows = (row.strip() for row in file.text.split("\n") if not row.startswith(("#", "!")))
    if secrets := sorted({row for row in rows if is_secret_path(row)}):
        add_setting(file.blank(), "ignore", secrets)


def add_setting(node: Node, name: str, value: Any) -> None:
    file = node.file
    scripts = scripts_of(file, node.text) if runs_command(name) else ()
    file.add(Setting(*file.at(name, node.line), mask_setting(name.split("."), value), file.owner, scripts))
