"""OpenAI Codex."""

import math
from itertools import product
from typing import TYPE_CHECKING, Any

from homolog.hosts.claude.skills import read_skill
from homolog.hosts.codex.settings import HARMLESS, SETTINGS
from homolog.hosts.host import Displacement, Host
from homolog.hosts.shared import HOST as SHARED
from homolog.model.errors import LimitError, UnreadableFileError
from homolog.model.inventory import Inventory
from homolog.model.items import Prompt, RuleEffect, Server
from homolog.model.skipped import Cause
from homolog.read.file import HostFile, Source, config, hooks
from homolog.read.hooks import read_hooks, read_strict_hooks_file
from homolog.read.node import Node
from homolog.read.permissions import add_rule
from homolog.read.prompts import add_prompt, read_command, read_instructions
from homolog.read.servers import ServerRules
from homolog.read.settings import add_setting, read_commands, read_settings
from homolog.semantics.common_settings import Section
from homolog.semantics.dialects import (
    Dialect,
    prefix_globs,
)
from homolog.syntax.frontmatter import parse_yaml
from homolog.syntax.masking import mask

if TYPE_CHECKING:
    import ast

_SERVERS = ServerRules(has_switch=True)
_DIALECT = Dialect("prefix", lambda rule: prefix_globs(f"{rule.tool}:{rule.pattern}"))
_DECISIONS: dict[str, RuleEffect] = {"allow": "allow", "prompt": "ask", "forbidden": "deny"}
_MOST_ALTERNATIVES = 1000
_OVERRIDE = "AGENTS.override.md"


def _read_config(file: HostFile) -> None:
    root = file.toml()
    if text := root.take("developer_instructions"):
        add_prompt(text.holding({}), "instructions", text.name, text.text, text.line or 1, always=True)
    for name in [
        *root["model_instructions_file"].elements(),
        *root["project_doc_fallback_filenames"].elements(),
    ]:
        for folder in (file.scope, f"{file.scope}/.codex"):
            if found := file.tree.find("", f"{folder}/{name.text}"):
                file.follow("", Source(found.path, read_instructions))
    _read_keys(root)


def _read_agent(file: HostFile) -> None:
    root = file.toml()
    missing = [key for key in ("name", "description", "developer_instructions") if not root[key]]
    name = root.take("name").text or file.stem
    root = root.within(file.owned_by("agent", name))
    if missing:
        file.flaw(
            "unloadable-file", 1, str(root.file.owner), f"has no {' or '.join(missing)}, which Codex requires"
        )
    text = root.take("developer_instructions")
    add_prompt(root, "agent", name, text.text, text.line or 1)
    _read_keys(root)


def _read_keys(root: Node) -> None:
    _SERVERS.read(root.take("mcp_servers"))
    read_hooks(root.take("hooks"))
    read_settings(root)


def _read_environment(file: HostFile) -> None:
    root = file.toml()
    for stage in ("setup", "cleanup"):
        read_commands(root[stage], f"{stage}.", "script")
    read_settings(root)


def _read_skill_metadata(file: HostFile) -> None:
    """A skill can name servers, which Codex offers to install, and can keep the model from invoking it."""
    try:
        root = file.root(file.parsed(parse_yaml))
    except UnreadableFileError:
        if "dependencies" in file.text:
            raise
        return  # Codex loads the skill without it, and no server goes unseen.
    root.take("interface")  # How the skill looks in a list.
    skill = file._replace(host=SHARED.name).owned_by("skill", file.relative.partition("/")[0])
    for tool in root["dependencies"].take("tools").elements():
        if tool["url"]:
            file.add(Server(*file.at(tool["value"].text, tool.line), url=mask(tool["url"].text)))
        elif tool["command"]:
            name = f"{Section.SKILL_METADATA}dependencies.{tool['value'].text}.command"
            add_setting(tool["command"].within(skill), name, tool["command"].value)
    read_settings(root.within(skill), Section.SKILL_METADATA)


def _read_rules(file: HostFile) -> None:
    """Read Starlark whose arguments are literals. What is computed cannot be known without running it."""
    import ast

    for statement in file.parsed(_parse_starlark):
        match statement:
            case ast.Expr(ast.Constant()):
                pass
            case ast.Expr(ast.Call(ast.Name("host_executable")) as call) if _add_executable(file, call):
                pass
            case ast.Expr(ast.Call(ast.Name("prefix_rule")) as call) if _add_prefix_rule(file, call):
                pass
            case _:
                file.skip(
                    Cause.MALFORMED, "has a statement that is not a prefix_rule of literals", statement.lineno
                )


def _parse_starlark(text: str) -> "list[ast.stmt]":
    import ast
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text).body
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise UnreadableFileError("is not valid Starlark", getattr(error, "lineno", None)) from None


def _add_prefix_rule(file: HostFile, call: "ast.Call") -> bool:
    """Add a rule for each command that a call's pattern spells. Say whether it could be read."""
    arguments = _arguments(file, call, "pattern", "decision")
    try:
        effect = _DECISIONS[arguments["decision"].text or "allow"]
        commands = _commands(arguments["pattern"].value)
    except (TypeError, KeyError):
        return False
    for command in commands:
        add_rule(arguments["pattern"], effect, _DIALECT, "shell", command)
    return True


def _add_executable(file: HostFile, call: "ast.Call") -> bool:
    """Add the only paths at which a program counts as the one that rules name."""
    arguments = _arguments(file, call, "name", "paths")
    paths = arguments["paths"]
    if paths:
        add_setting(paths, f"{Section.ENTRY}host_executable.{arguments['name'].text}", paths.value)
    return bool(paths)


def _arguments(file: HostFile, call: "ast.Call", *positional: str) -> Node:
    """Return a call's arguments by name, or none of them if one is computed."""
    import ast

    given = dict(zip(positional, call.args, strict=False))
    given |= {str(keyword.arg): keyword.value for keyword in call.keywords}
    try:
        values = {key: ast.literal_eval(value) for key, value in given.items()}
    except (ValueError, TypeError, OverflowError):
        values = {}
    return file.root((values, {(): call.lineno}))


def _commands(pattern: Any) -> list[str]:
    """Each position of a pattern is a word, or a list of words to choose from."""
    if not isinstance(pattern, list) or not pattern:
        raise TypeError(pattern)
    choices = [position if isinstance(position, list) else [position] for position in pattern]
    if math.prod(map(len, choices)) > _MOST_ALTERNATIVES:
        raise LimitError(f"a rule has more than the limit of {_MOST_ALTERNATIVES:,} alternatives")
    return [" ".join(words) for words in product(*choices)]


def _overridden(was: Prompt, now: Prompt, before: Inventory, after: Inventory) -> Displacement | None:
    if now.name != "AGENTS.md" or _override_in(before, now.scope):
        return None
    override = _override_in(after, now.scope)
    return Displacement(override, f"Codex now loads {_OVERRIDE} in its place") if override else None


def _override_in(inventory: Inventory, scope: str) -> Prompt | None:
    return next((p for p in inventory.instructions if (p.scope, p.name) == (scope, _OVERRIDE)), None)


_SOURCES = (
    Source(_OVERRIDE, read_instructions),
    Source(".codex/agents/*.toml", _read_agent),
    Source(".codex/skills/*/SKILL.md", read_skill),
    Source(".codex/prompts/*.md", read_command),  # Loaded when CODEX_HOME points here, as kits arrange.
    config(".codex/config.toml", _read_config),
    config(".codex/environments/*.toml", _read_environment),
    config(".agents/skills/*/agents/openai.yaml", _read_skill_metadata),
    config(".codex/rules/*.rules", _read_rules),
    hooks(".codex/hooks.json", read_strict_hooks_file),
)

HOST = Host(
    name="codex",
    title="Codex",
    sources=_SOURCES,
    folders=(".codex", ".codex-plugin"),
    dialects=(_DIALECT,),
    tools={"shell": ("exec_command",), "agent": ("spawn_agent",)},
    settings=SETTINGS,
    harmless=HARMLESS,
    nested_settings_inherit=True,
    displaces=_overridden,
)
