"""The words of one simple command: which of them names the program, and which are shell code in their turn."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple


class Word(NamedTuple):
    value: str  # Without its quotes and escapes. Expansions stay as they are written.
    text: str  # As it is written.
    start: int  # Where `text` starts in the text that was parsed, in characters.
    expands: bool = False  # Whether it holds a variable or a substitution.
    runs: range = range(0)  # The commands in its substitutions, as positions in `Shell.commands`.

    @property
    def end(self) -> int:
        return self.start + len(self.text)


SHELLS = frozenset({"bash", "sh", "zsh", "fish", "dash", "ksh", "ash"})
POWERSHELLS = frozenset({"pwsh", "powershell"})

# These run the command that follows them, and change nothing about what it may do.
WRAPPERS = frozenset({"timeout", "time", "nice", "nohup", "command", "builtin", "noglob", "xargs"})
# These do too, but may give it another user, environment or process.
LAUNCHERS = WRAPPERS | {"env", "exec", "sudo", "doas", "setsid", "stdbuf", "gtimeout"}
_OPTIONS_WITH_VALUES = {
    "timeout": ("-k", "-s", "--kill-after", "--signal"),
    "nice": ("-n",),
    "xargs": ("-I", "-n", "-P", "-L", "-d", "-a", "-s", "-E"),
    "env": ("-u", "-C"),
    "exec": ("-a",),
    "sudo": ("-u", "-g", "-p", "-C", "-D"),
    "doas": ("-u",),
}
_ASSIGNMENT = r"(\w+)(?:\[[^\]]*\])?\+?="


def assigned_name(word: Word) -> str:
    """Return NAME for a word like `NAME=value`, and otherwise nothing."""
    found = re.match(_ASSIGNMENT, word.text) if "=" in word.text else None
    return found[1] if found else ""


def without_substitutions(word: Word) -> str:
    """Return a word's value with `${_}` in the place of its substitutions, whose commands are listed apart."""
    opening = re.search(r"[$<>]\(|`", word.value) if word.runs else None
    if not opening:
        return word.value
    closing = max(word.value.rfind(")"), word.value.rfind("`"), opening.end() - 1)
    return word.value[: opening.start()] + "${_}" + word.value[closing + 1 :]


def program_name(path: str) -> str:
    """Return a program's name without its folder, its `.exe`, or the version of a Python or a pip."""
    name = path.rpartition("/")[2].removesuffix(".exe")
    if "python" in name or "pip" in name:
        return re.sub(r"(python|pip)[\d.]+", r"\1", name)
    return name


def unwrap(
    words: Sequence[Word], through: Collection[str] = WRAPPERS, *, options: bool = True
) -> Sequence[Word]:
    """Return the command that is left once assignments and wrappers such as `timeout 5` are taken off.

    With `options=False` a wrapper that is given an option stays, as it does when a host matches its rules.
    """
    start = 0
    while start < len(words):
        if assigned_name(words[start]):
            start += 1
            continue
        wrapper = words[start].value.rpartition("/")[2]
        if wrapper not in through:
            break
        wrapped = _past_options(words, start + 1, wrapper)
        has_options = wrapped > start + 1
        only_looks_up = wrapper == "command" and has_options and words[start + 1].value in ("-v", "-V")
        if wrapper in ("timeout", "gtimeout"):
            wrapped += 1  # Its duration.
        if wrapped >= len(words) or only_looks_up or (has_options and not options):
            break
        start = wrapped
    return words[start:]


def _past_options(words: Sequence[Word], start: int, wrapper: str) -> int:
    with_values = _OPTIONS_WITH_VALUES.get(wrapper, ())
    while start < len(words) and words[start].value.startswith("-"):
        start += 2 if words[start].value in with_values else 1
    return start


def shell_code(words: Sequence[Word]) -> Sequence[Word]:
    """Return the words that a command hands to a shell to be parsed again, as `bash -c` and `eval` do."""
    words = unwrap(words, LAUNCHERS)
    if len(words) < 2 or words[0].value in ("echo", "printf"):
        return ()
    if words[0].value == "eval":
        return words[1:]
    if words[0].value == "trap":
        return words[1:2] if len(words) > 2 and not words[1].value.startswith("-") else ()
    # The shell need not come first: `docker exec db sh -c ...`, `find . -exec sh -c ...`.
    shell = ""
    for position, word in enumerate(words):
        option = word.value.lower()
        if shell in POWERSHELLS and option in ("-c", "-command"):
            return words[position + 1 :]
        if shell == "cmd" and option == "/c":
            return words[position + 1 :]
        if (shell in SHELLS or shell == "su") and re.fullmatch(r"-[a-z]{0,4}c[a-z]{0,4}", word.value):
            return words[position + 1 : position + 2]
        name = option.rpartition("/")[2].removesuffix(".exe")
        if name in SHELLS or name in POWERSHELLS or name in ("cmd", "su"):
            shell = name
        elif shell in SHELLS and not option.startswith("-") and not words[position - 1].value.endswith("o"):
            shell = ""  # This is its script, and later options are the script's.
    return ()
