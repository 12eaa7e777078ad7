"""Roo Code."""

from functools import partial

from homolog.hosts.claude.skills import read_skill
from homolog.hosts.host import Host
from homolog.read.file import HostFile, Source, config
from homolog.read.prompts import (
    add_prompt,
    has_no_paths,
    read_command,
    read_instructions,
    read_rule,
)
from homolog.read.servers import ServerRules
from homolog.read.settings import add_setting, read_ignore_file
from homolog.semantics.common_settings import FEWER_PROMPTS, LESS_OFF_LIMITS, Section
from homolog.semantics.settings import Grants, Restrictions

_COMMAND_LISTS = ("roo-cline.allowedCommands", "roo-cline.deniedCommands")


def _read_rule_of_one_mode(file: HostFile) -> None:
    add_prompt(file.blank(), "instructions", file.relative, file.text)


def _read_editor_settings(file: HostFile) -> None:
    keys = [key for key in _COMMAND_LISTS if key in file.text]
    file.harvest.is_of_harness = bool(keys)
    for key in keys:
        if commands := file.json()[key]:
            add_setting(commands, Section.EDITOR + key, commands.value)


HOST = Host(
    name="roo",
    title="Roo",
    sources=(
        Source(".roorules", read_instructions),
        Source(".roo/rules/**/*.md", partial(read_rule, always=has_no_paths)),
        Source(".roo/rules-*/**/*.md", _read_rule_of_one_mode),
        Source(".roo/commands/*.md", read_command),
        Source(".roo/skills/*/SKILL.md", read_skill),
        config(".roo/mcp.json", ServerRules(has_switch=True).read_file),
        config(".rooignore", read_ignore_file),
        config(".vscode/settings.json", _read_editor_settings),
    ),
    folders=(".roo", ".roomodes"),
    settings=(
        Grants("editor.roo-cline.allowedCommands", effect=FEWER_PROMPTS),
        Restrictions("editor.roo-cline.deniedCommands", effect=LESS_OFF_LIMITS),
    ),
)
