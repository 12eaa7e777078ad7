"""The header of a skill or a command. Most other hosts load skills that are written the same way."""

from homolog.hosts.claude.dialect import DIALECT
from homolog.read.file import HostFile
from homolog.read.hooks import read_hooks
from homolog.read.node import Node
from homolog.read.permissions import add_rule, split_call, split_tools
from homolog.read.prompts import Fields, limit, read_command, read_markdown
from homolog.read.settings import add_setting


def read_skill(file: HostFile) -> None:
    read_markdown(file, "skill", extras=_powers)


def read_skill_like_command(file: HostFile) -> None:
    read_command(file, extras=_powers)


def read_manual_switch(header: Node) -> None:
    manual = header.take("disable-model-invocation")
    if manual.flag():
        add_setting(manual, manual.name, True)


def _powers(header: Node) -> Fields:
    """`allowed-tools` approves what it lists, and limits nothing."""
    for tool in split_tools(header.take("allowed-tools")):
        add_rule(tool, "allow", DIALECT, *split_call(tool.text))
    read_hooks(header.take("hooks"))
    read_manual_switch(header)
    return {"withheld": limit(header.take("disallowed-tools")) or ()}
