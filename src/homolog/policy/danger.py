"""How much it matters that an agent may make some request unasked."""

import re
from typing import NamedTuple

from homolog.model.severity import Severity
from homolog.policy.globs import ANY, STAR, covers, is_wild, meet, spell
from homolog.policy.paths import HOME, PROJECT, is_secret_path


class Danger(NamedTuple):
    severity: Severity
    action: str = ""  # Completes "the agent can ...". Empty when the rule itself says it best.
    finding: str = ""  # The id of the finding that allowing it is, if it is one.


HARMLESS = Danger(Severity.LOW)

_READS = (
    r"get|list|read|search|find|query[_-]docs|fetch_doc|describe|show|view|resolve|lookup|status|check"
    r"|think|snapshot|screenshot|diagnostic|docs|overview|info"
)
_WRITES = (
    r"write|create|update|delete|drop|remove|exec|run|send|post|merge|push|deploy|set_|put_|apply|eval|secret"
)
_CONTROL_FILES = (
    ".github/workflows/",
    ".github/actions/",
    ".git/",
    ".claude/",
    ".husky/",
    "package.json",
    "Makefile",
)


def danger(request: str) -> Danger:
    kind, _, subject = request.partition(":")
    match kind:
        case "shell" | "powershell":
            from homolog.policy.shell import command_danger  # It uses this module's record.

            return command_danger(subject)
        case "read" | "edit" | "outside":
            return _file_danger(kind, subject)
        case "fetch" if is_wild(subject) and len(subject.strip(ANY + STAR + "/").split("/")) < 2:
            return Danger(Severity.MEDIUM, "fetch from any site, and so send data to it")
        case "mcp":
            return tool_danger(subject.rpartition("/")[2])
    return HARMLESS


def tool_danger(tool: str) -> Danger:
    """Judge an MCP tool by its name, which is all that a harness shows of it."""
    name = spell(tool).lower()
    if re.search(_READS, name) and not re.search(rf"(?<![a-z])(?:{_WRITES})(?!s\b)", name):
        return HARMLESS
    return Danger(Severity.MEDIUM, "call any tool of that server" if tool == ANY else "")


def _file_danger(kind: str, path: str) -> Danger:
    verb = "change" if kind == "edit" else "read" if kind == "read" else "reach"
    if any(covers(path, f"{HOME}{name}") for name in (".ssh/id_rsa", ".aws/credentials")) and (
        kind == "outside" or not path.startswith(ANY)
    ):
        return Danger(Severity.HIGH, f"{verb} your home folder's keys and credentials", "readable-secrets")
    if is_secret_path(spell(path)):
        return Danger(Severity.MEDIUM, f"{verb} secrets", "readable-secrets")
    if not path.startswith((PROJECT, ANY, "/tmp/")) and path != PROJECT[:-1]:
        narrow_read = kind == "read" and path.count("/") > 2
        return HARMLESS if narrow_read else Danger(Severity.MEDIUM, f"{verb} files outside the project")
    if kind == "edit" and covers(path, f"{PROJECT}{ANY}"):
        return Danger(Severity.MEDIUM, "change any file in the project")
    if kind == "edit" and any(
        meet(path, f"{PROJECT}{name}{ANY}") for name in _CONTROL_FILES if name[:3] in path
    ):
        return Danger(Severity.MEDIUM, "change files that decide what gets run")
    return HARMLESS
