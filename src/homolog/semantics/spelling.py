"""One spelling for the many ways in which people write the same command of a hook."""

import re
from functools import lru_cache

from homolog.syntax.shell import Command, Word, parse

_PROJECT_FOLDER = r"""(?x)
      \$\{? \w+_PROJECT_DIR (?: :-\. )? \}?       # $CLAUDE_PROJECT_DIR, ${CLAUDE_PROJECT_DIR:-.}
    | \$\( git\ rev-parse\ --show-toplevel \)
"""
_NEEDS_NO_QUOTES = r"[\w${}./-]+"


@lru_cache(maxsize=1024)
def plain_spelling(text: str) -> str:
    """Take out needless quotes, the names of the project's folder, and a first `cd` to that folder."""
    commands = [command for command in parse(text).commands if not command.inline]
    words = sorted((word for command in commands for word in _words(command)), key=lambda word: word.start)
    position = _after_cd_to_project(text, commands)
    pieces = []
    for word in words:
        if word.start >= position:  # A word inside another's substitution has been passed with it.
            pieces += [text[position : word.start], _plain_word(word)]
            position = word.end
    return "".join([*pieces, text[position:]]).strip()


def _words(command: Command) -> list[Word]:
    return [*command.words, *(redirection.target for redirection in command.redirections)]


def _plain_word(word: Word) -> str:
    if "$" in word.value and not word.expands:  # In single quotes, a variable is only text.
        return word.text
    folder = re.match(_PROJECT_FOLDER, word.value)
    is_in_project = folder and word.value[folder.end() :].startswith("/")
    value = word.value[folder.end() + 1 :] if folder and is_in_project else word.value
    value = value.removeprefix("./")
    return value if re.fullmatch(_NEEDS_NO_QUOTES, value) else word.text


def _after_cd_to_project(text: str, commands: list[Command]) -> int:
    """Return where the text goes on after `cd "$CLAUDE_PROJECT_DIR" &&`; 0 if it does not start so."""
    first = min(commands, key=lambda command: command.start, default=None)
    if first is None or len(first.words) != 2 or first.values[0] != "cd" or text[: first.start].strip():
        return 0
    if not (first.words[1].expands and re.fullmatch(_PROJECT_FOLDER, first.values[1].rstrip("/"))):
        return 0
    end = first.start + len(first.text)
    operator = re.match(r"\s*(?:&&|;)", text[end:])
    return end + operator.end() if operator else 0
