"""How much it matters that an agent may run a shell command, or any of a glob of them."""

import re

from homolog.model.severity import Severity
from homolog.semantics import programs
from homolog.semantics.danger import HARMLESS, Danger
from homolog.semantics.downloads import downloads_and_runs
from homolog.semantics.paths import is_secret_path
from homolog.syntax.globs import ANY, covers, is_wild, meet, spell

_ANYTHING = Danger(Severity.HIGH, "run any shell command", "unrestricted-shell")
_MOST_WORDS = 100
_BEFORE_A_COMMAND = r"^(?:\s*(?:if|then|elif|else|fi|while|until|do|done|[!{}])(?!\S))+"


def simple_commands(line: str) -> list[str]:
    """Split a command line into the commands that it runs: also those in substitutions, subshells and loops."""
    # An operator inside quotes, as in a commit's message, starts no command.
    quoted = r"""(?<!-c )(?:'[^']*+'|"(?:[^"$]|\$(?!\())*+")|\\.|[<>]&"""
    blanked = re.sub(quoted, lambda text: "_" * len(text[0]), line)
    parts = (line[part.start() : part.end()] for part in re.finditer(r"(?:[^;&|\n`()$]|\$(?!\())++", blanked))
    return [command for part in parts if (command := re.sub(_BEFORE_A_COMMAND, "", part).strip())]


def command_danger(glob: str) -> Danger:
    """Judge the worst that a rule's commands can do."""
    if downloads_and_runs(glob):
        return Danger(Severity.HIGH, "download code and run it")
    first, *others = simple_commands(glob) or [""]
    parts = [first, *(part for part in others if not part.startswith(ANY) or "|" in glob)]
    found = [_danger(part.split()[:_MOST_WORDS]) for part in parts]
    found += [_medium("write outside the project")] * bool(re.search(r">>? ?(?:~|/(?!dev/|tmp/))", glob))
    return max(found, key=lambda danger: danger.severity)


def _medium(action: str = "", finding: str = "") -> Danger:
    return Danger(Severity.MEDIUM, action, finding)


def _danger(words: list[str], runner: str = "") -> Danger:
    skipped = rf"\w+=[^{ANY}]*$" + (r"|-|\d+[sm]?$" if runner else "")
    while words and re.match(skipped, words[0]):
        words = words[1:]
    if not words:
        return _medium("read secrets") if runner == "env" else HARMLESS
    if words[0].startswith(ANY) or words[0].endswith(f"={ANY}"):
        return _medium(f"run any program through {runner}", "interpreter-allowed") if runner else _ANYTHING
    program = re.sub(r"(?<=python)[\d.]+|(?<=pip)[\d.]+|\.exe$", "", words[0].rpartition("/")[2])
    if program.endswith(ANY):  # `git*` is `git *` and a little more.
        return _by_wild_program(words[0], program)
    arguments = words[1:]
    command = " ".join([program, *arguments])
    rehearsal = "--dry-run" in arguments and not is_wild(command)
    if rehearsal or arguments[:1] in (["--version"], ["--help"]) or _starts(command, programs.ONLY_REPORTS):
        return HARMLESS
    if prefix := _starts(command, programs.RUNNERS):
        return _danger(command.removeprefix(prefix).split(), prefix)
    plain = " ".join([program, *_from_subcommand(arguments)])
    found = _by_program(program, arguments) or _by_action(command) or _by_action(plain)
    return found or _by_words(words[0], plain, arguments)


def _starts(command: str, prefixes: list[str]) -> str | None:
    return next((p for p in prefixes if f"{command} ".startswith(f"{p} ") or command == p + ANY), None)


def _from_subcommand(arguments: list[str]) -> list[str]:
    """Pass over the flags before a subcommand. A wildcard among them can stand for any subcommand."""
    start = 0
    while start < len(arguments) and arguments[start].startswith("-"):
        start += 2 if arguments[start] in programs.GLOBAL_FLAGS else 1
    return [ANY] if is_wild("".join(arguments[:start])) else arguments[start:]


def _by_wild_program(written: str, program: str) -> Danger:
    if "/" in written and program == ANY:
        return _medium("run any program in that folder")
    potent = (*programs.SHELLS, *programs.INTERPRETERS, *programs.NETWORK, "sudo", "rm", "git", "npm", "npx")
    candidates = [name for name in potent if covers(program, name)] or [program.replace(ANY, "")]
    return max((_danger([name, ANY]) for name in candidates), key=lambda found: found.severity)


def _by_program(program: str, arguments: list[str]) -> Danger | None:
    operands = [word.strip("\"'") for word in arguments if not word.startswith("-") or ANY in word]
    inline = any(flag in arguments for flag in ("-c", "-e", "--eval"))
    is_open = bool(operands) and operands[0].lstrip("-cemr").startswith(ANY)
    any_code = is_open or (inline and is_wild("".join(arguments)))
    if program in ("sudo", "su", "doas"):
        return Danger(Severity.HIGH, "run commands as root", "unrestricted-shell" * is_open)
    if program in programs.SHELLS and any_code:
        return _ANYTHING._replace(action=f"run any shell command through {program}")
    if program in programs.SHELLS and inline:
        return _danger([word.strip("\"'") for word in arguments], program)
    if program in programs.INTERPRETERS and any_code:
        return _medium(f"run any code through {program}", "interpreter-allowed")
    if program in programs.SHELLS + programs.INTERPRETERS and operands and re.search(f"/{ANY}", operands[0]):
        return _medium("run any script in that folder")
    if program in programs.NETWORK:
        if is_open or any(re.match(rf"https?://{ANY}", word) for word in operands):
            return _medium(f"download from and send to any host with {program}", "downloader-allowed")
        local = any(
            re.match(r"(?:https?://)?(?:localhost|127\.0\.0\.1)(?:[:/]|$)", word) for word in operands
        )
        return HARMLESS if local and ANY not in operands else _medium("reach the network")
    if program in ("rm", "remove-item"):
        if is_open:
            return _medium("delete any file", "deletion-allowed")
        scratch = rf"(?:\./)?(?:dist|build|out|target|coverage|node_modules|/?tmp)(?:/[^.]*)?|[\w/-]+\.\w+|\w+{ANY}?/?"
        return HARMLESS if all(re.fullmatch(scratch, word) for word in operands) else _medium("delete files")
    paths = operands[1:] if program in ("grep", "rg", "ag") else operands
    return (
        _medium("read secrets")
        if any(is_secret_path(spell(word)) and word != "secret" for word in paths)
        else None
    )


def _by_action(command: str) -> Danger | None:
    start = command.partition(" ")[0]
    for action, prefixes in programs.ACTIONS.items():
        for prefix in (prefix for prefix in prefixes if prefix.startswith(start)):
            if covers(command, prefix) or meet(command, f"{prefix} {ANY}"):
                return _medium(f"{action} ({prefix})")
    for action, prefixes in programs.OPEN_ACTIONS.items():
        for prefix in (prefix for prefix in prefixes if prefix.startswith(start)):
            if covers(command, f"{prefix} {ANY}") or command == prefix == "printenv":
                return _medium(f"{action} ({prefix})")
    return None


def _by_words(written: str, command: str, arguments: list[str]) -> Danger:
    program, _, rest = command.partition(" ")
    if any(word.startswith(programs.UNSAFE_FLAGS) for word in arguments):
        return _medium()
    if program in programs.BENIGN:
        return HARMLESS
    # `git rm` and `git reset` only touch the index, and what follows git's verb is a name.
    named = [program] if program == "git" else [program, *(word for word in rest.split() if word[0] != "-")]
    verbs = [
        word
        for word in re.findall("[a-z]+", " ".join(named[:5]).lower())
        if word in programs.LOOKS | programs.HARMS
    ]
    verbs = verbs[1:] if verbs[:1] == ["release"] and len(verbs) > 1 else verbs
    if verbs:
        harms = verbs[0] in programs.HARMS or (
            verbs[0] != "get" and "deploy" in verbs[1:2] and "list" not in verbs
        )
        return _medium() if harms else HARMLESS
    if program in programs.CLOUDS:
        return _medium("change live systems")
    if rest == ANY and "/" not in written and not arguments[0].startswith("-"):
        return _medium(f"run {spell(program)} with any arguments")
    return HARMLESS
