"""Every key that no other reader took, so that an unknown setting is listed and never dropped."""

from typing import Any

from homolog.model.inventory import Setting
from homolog.policy.settings import runs_command
from homolog.read.file import Node
from homolog.read.scripts import scripts_of
from homolog.read.secrets import mask_setting


def read_settings(node: Node, prefix: str = "") -> None:
    """Add what is left of an object, one setting for each leaf."""
    for member in node.rest():
        if isinstance(member.value, dict):
            read_settings(member, f"{prefix}{member.name}.")
        elif member and member.name != "$schema":
            add_setting(member, prefix + member.name, member.value)


def add_setting(node: Node, name: str, value: Any) -> None:
    file = node.file
    scripts = scripts_of(file, node.text) if runs_command(name) else ()
    file.add(Setting(*file.at(name, node.line), mask_setting(name.split("."), value), file.owner, scripts))
