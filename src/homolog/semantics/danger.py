"""How much it matters that an agent may make some request unasked."""

import re
from typing import NamedTuple

from homolog.model.severity import Severity
from homolog.semantics.paths import HOME, PROJECT, is_secret_path
from homolog.syntax.globs import ANY, STAR, covers, is_wild, spell


class Danger(NamedTuple):
    severity: Severity
    action: str = ""  # Completes "the agent can ...". Empty when the rule itself says it best.
    finding: str = ""  # The id of the finding that allowing it is, if it is one.


HARMLESS = Danger(Severity.LOW)

_READS = """get list read search find query fetch describe show view resolve lookup status check inspect think
    sequentialthinking snapshot screenshot diagnostics docs documentation overview info hover ask messages"""
_WRITES = """write overwrite create add update edit modify set put patch insert replace rename move upload delete drop
    remove clear purge exec execute eval run send post reply comment submit share publish merge push deploy apply
    restart restore stop terminate cancel close refund pay approve install"""
_CONTROL_FILES = r"(?:\.\w|package\.json|Makefile|opencode\.json|(?:CLAUDE|AGENTS)\.md)"


def danger(request: str) -> Danger:
    kind, _, subject = request.partition(":")
    match kind:
        case "shell" | "powershell":
            from homolog.semantics.shell import command_danger  # It uses this module's record.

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
    words = re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", "_", spell(tool)).lower())
    reads, writes = _READS.split(), _WRITES.split()
    # The first verb decides, so `get_workflow_run` reads and `restore_snapshot` does not.
    verbs = [word for word in words if word in reads or word in writes]
    joined = {"and", "or"} & set(words) and set(verbs) - set(reads)
    runs_queries = verbs == ["query"] or verbs == ["fetch"]
    if (
        verbs
        and verbs[0] in reads
        and not (joined or runs_queries or {"secret", "secrets", "token"} & set(words))
    ):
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
        private = re.search(r"/\.\w|/Library/|^/(?:proc|etc|root|var/run)/", path)
        narrow_read = kind == "read" and path.count("/") > 2 and not private
        return HARMLESS if narrow_read else Danger(Severity.MEDIUM, f"{verb} files outside the project")
    if kind == "edit" and covers(path, f"{PROJECT}{ANY}"):
        return Danger(Severity.MEDIUM, "change any file in the project")
    if kind == "edit" and re.match(PROJECT + f"(?:{ANY}/)?" + _CONTROL_FILES, path):
        return Danger(Severity.MEDIUM, "change files that decide what gets run")
    return HARMLESS
