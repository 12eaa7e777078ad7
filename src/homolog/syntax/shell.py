"""The one reader of shell: the simple commands of a rule, a hook, a server's command or a script.

`parse` returns them as a flat list, wherever they stand: in pipelines, lists, loops, functions, substitutions,
`bash -c '...'` and `eval`. One command refers to others by their positions in that list, so nothing is nested.
Masks such as `<secret>`, and the wildcards of `syntax.globs`, are ordinary characters of a word.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from homolog.syntax.shell_tokens import (
    CLOSE,
    END,
    FUNCTION,
    MISREAD,
    OPEN,
    PIPE,
    REDIRECT,
    WORD,
    Token,
    shell_tree,
    tokens_of,
)
from homolog.syntax.shell_words import (
    LAUNCHERS,
    SHELLS,
    WRAPPERS,
    Word,
    assigned_name,
    program_name,
    shell_code,
    unwrap,
    without_substitutions,
)
from homolog.syntax.substitutions import Substitution

__all__ = [
    "LAUNCHERS",
    "WRAPPERS",
    "Assignment",
    "Command",
    "Redirection",
    "Shell",
    "Word",
    "parse",
    "program_name",
    "significant_tokens",
    "split_as_written",
    "unwrap",
    "without_substitutions",
]

_DEEPEST = 24  # Substitutions, one inside another.
_MOST_QUOTINGS = 5  # `bash -c` and `eval`, one inside another.
_KEYWORDS = frozenset(
    {"if", "then", "elif", "else", "fi", "while", "until", "do", "done", "esac", "!", "{", "}"}
)
_DECLARATIONS = frozenset({"export", "local", "declare", "readonly", "typeset"})
_SPECIAL_CHARACTER = re.compile(r"""[\x00-\x1f"'`\\$#&|;<>(){}\[\]!]""")


class Assignment(NamedTuple):
    name: str
    value: Word


class Redirection(NamedTuple):
    operator: str  # With its descriptor, if it has one: `>`, `2>>`, `<<<`.
    target: Word  # For a here-document, its body.

    @property
    def writes(self) -> bool:
        """Whether its target is a file that is written."""
        return self.operator.endswith((">", ">|"))

    @property
    def is_text(self) -> bool:
        """Whether its target is the input itself: a here-document or a here-string."""
        return "<<" in self.operator


class Command(NamedTuple):
    """A simple command. The head of a `for` or a `case`, and a test in brackets, count as one too."""

    words: tuple[Word, ...]  # The program and its arguments. Empty if it only assigns or redirects.
    assignments: tuple[Assignment, ...]  # Those before its words, and those that `export` and its like make.
    redirections: tuple[Redirection, ...]
    text: str  # As it is written, without the body of a here-document.
    start: int
    line: int
    piped: range  # The commands of all earlier stages of its pipeline, as positions in `Shell.commands`.
    inline: bool  # Whether it stands in the text that another command hands to a shell.

    @property
    def values(self) -> list[str]:
        return [word.value for word in self.words]


class Shell(NamedTuple):
    commands: tuple[Command, ...]  # A substitution's come before the command that it is in.
    functions: frozenset[str]  # The names that it defines.
    clean: bool  # Whether it parsed without an error. If not, its commands are a good guess.
    complete: bool  # False if some of it was not read at all, being too deeply nested or too costly to parse.


def parse(text: str) -> Shell:
    """Read any text as shell. It never raises."""
    builder = _Builder(text)
    builder.read_text(_Source(text, range(len(text) + 1), quotings=0), range(0))
    clean = builder.clean and builder.complete
    return Shell(tuple(builder.commands), frozenset(builder.functions), clean, builder.complete)


def significant_tokens(text: str) -> list[str] | None:
    """Return a text's words and operators as written, less comments and layout, or None if it does not parse.

    The end of a line counts as `;`, and either counts only where it ends a command.
    """
    parsed = _tokenise(text)
    if parsed is None or parsed.has_error:
        return None
    found: list[str] = []
    in_command = False
    for token in parsed.tokens:
        written = text[token.start : token.end]
        if token.kind is MISREAD:
            return None
        if token.kind in (OPEN, CLOSE):
            continue
        if token.kind is END and token.value in ("", ";"):
            if in_command:
                found.append(";")
            in_command = False
            continue
        # A here-document's body is the same text whether or not its delimiter lets it expand.
        is_body = found[-1:] in (["<<"], ["<<-"])
        found += ["expanded", written] if is_body and token.expands else [written]
        is_word = token.kind in (WORD, REDIRECT)
        in_command = is_word and (in_command or written not in _KEYWORDS)
    return [*found, ";"] if in_command else found


class _Tokenised(NamedTuple):
    tokens: list[Token]
    has_error: bool


@lru_cache(maxsize=4)
def _tokenise(text: str) -> _Tokenised | None:
    """A hook's script is asked for its commands and then for its significant tokens, and is parsed once."""
    root = shell_tree(text)
    if root is None:
        return None
    return _Tokenised(tokens_of(text, root.children, 0, len(text)), root.has_error)


class _Source(NamedTuple):
    """The whole text, or a part of it that is parsed again once its quotes are off."""

    text: str
    offsets: Sequence[int]  # Where each character stands in the whole text, and then where the last one ends.
    quotings: int  # How many times quotes were taken off to get it.

    @property
    def inline(self) -> bool:
        return self.quotings > 0


class _Pipeline(NamedTuple):
    start: int  # The position of its first command.
    piped: range  # What its current stage reads.


class _Builder:
    def __init__(self, text: str) -> None:
        self.text = text
        self.commands: list[Command] = []
        self.functions: set[str] = set()
        self.clean = True
        self.complete = True
        self._depth = 0
        self._line_ends = [found.start() for found in re.finditer("\n", text)] if "\n" in text else []
        # `bash -c "$(x)"` shows its substitution twice. It is read once, and found again by its offset.
        self._substituted: dict[int, range] = {}

    def read_text(self, source: _Source, piped: range) -> None:
        text = source.text
        if _is_plain(text):
            words = [Token(WORD, *word.span(), word[0]) for word in re.finditer("[^ ]+", text)]
            self._read_tokens(source, words, piped)
        elif parsed := _tokenise(text):
            # An error in quoted code is not one of the text around it, which may be filled in when it runs.
            self.clean = self.clean and (source.inline or not parsed.has_error)
            self._read_tokens(source, parsed.tokens, piped)
        else:
            self.complete = False

    def _read_tokens(self, source: _Source, tokens: list[Token], piped: range) -> None:
        if self._depth == _DEEPEST:
            self.complete = False
            return
        self._depth += 1
        pipeline = _Pipeline(len(self.commands), piped)
        around: list[_Pipeline] = []  # For each open compound command, the pipeline that it is a stage of.
        pending: list[Token] = []
        for token in tokens:
            kind = token.kind
            if kind is WORD or kind is REDIRECT:
                if pending or source.text[token.start : token.end] not in _KEYWORDS:
                    pending.append(token)
                continue
            if pending:
                self._add_command(source, pending, pipeline.piped)
                pending = []
            if kind is PIPE:
                pipeline = _Pipeline(pipeline.start, range(pipeline.start, len(self.commands)))
            elif kind is END:
                pipeline = _Pipeline(len(self.commands), around[-1].piped if around else piped)
            elif kind is OPEN:
                around.append(pipeline)
            elif kind is CLOSE:
                pipeline = around.pop()
            elif kind is MISREAD:
                self.clean = False
            elif kind is FUNCTION:
                self.functions.add(token.value)
            else:
                self._word(source, token, piped)  # A pattern matters only for its substitutions.
        if pending:
            self._add_command(source, pending, pipeline.piped)
        self._depth -= 1

    def _add_command(self, source: _Source, tokens: list[Token], piped: range) -> None:
        words: list[Word] = []
        assignments: list[Assignment] = []
        redirections: list[Redirection] = []
        operator = ""
        start = end = source.offsets[tokens[0].start]
        for token in tokens:
            if token.kind is REDIRECT:
                operator, end = token.value, source.offsets[token.end - 1] + 1
                continue
            word = self._word(source, token, piped)
            if not (operator in ("<<", "<<-") and "\n" in word.text):
                end = word.end
            if operator:
                redirections.append(Redirection(operator, word))
                operator = ""
                continue
            may_assign = not words or words[0].value in _DECLARATIONS
            name = assigned_name(word) if may_assign else ""
            if name:
                assignments.append(Assignment(name, _assigned_value(word)))
            if words or not name:
                words.append(word)
        line = bisect_right(self._line_ends, start - 1) + 1
        parts = tuple(words), tuple(assignments), tuple(redirections)
        self.commands.append(Command(*parts, self.text[start:end], start, line, piped, source.inline))
        code = shell_code(words) or _shell_input(words, redirections)
        if code and source.quotings == _MOST_QUOTINGS:
            self.complete = False
        elif code:
            self.read_text(_unquoted(code, source.quotings + 1), piped)

    def _word(self, source: _Source, token: Token, piped: range) -> Word:
        start = source.offsets[token.start]
        end = source.offsets[token.end - 1] + 1 if token.end > token.start else start
        if not token.substitutions:
            return Word(token.value, self.text[start:end], start, token.expands)
        runs = [self._substitute(source, found, piped) for found in token.substitutions]
        span = range(min(run.start for run in runs), max(run.stop for run in runs))
        return Word(token.value, self.text[start:end], start, token.expands, span)

    def _substitute(self, source: _Source, found: Substitution, piped: range) -> range:
        offset = source.offsets[found.start]
        if offset not in self._substituted:
            first = len(self.commands)
            if found.node is None:
                offsets = source.offsets[found.start : found.end + 1]
                self.read_text(_Source(source.text[found.start : found.end], offsets, source.quotings), piped)
            else:
                tokens = tokens_of(source.text, found.node.children[1:-1], found.start, found.end)
                self._read_tokens(source, tokens, piped)
            self._substituted[offset] = range(first, len(self.commands))
        return self._substituted[offset]


def _is_plain(text: str) -> bool:
    """Whether a text is one command of bare words, which needs no grammar. Most permission rules are."""
    first_word = text.lstrip(" ").partition(" ")[0]
    if first_word in _KEYWORDS or first_word in ("for", "select", "case", "function"):
        return False
    return not _SPECIAL_CHARACTER.search(text)


def _assigned_value(word: Word) -> Word:
    text = word.text.partition("=")[2]
    return word._replace(value=word.value.partition("=")[2], text=text, start=word.end - len(text))


def _shell_input(words: list[Word], redirections: list[Redirection]) -> list[Word]:
    """Return the here-document that a shell is given in place of a script."""
    texts = [redirection.target for redirection in redirections if redirection.is_text]
    command = unwrap(words, LAUNCHERS) if texts else ()
    if not command or program_name(command[0].value) not in SHELLS:
        return []
    options = [word.value for word in command[1:]]
    return texts[-1:] if "-s" in options or all(option.startswith("-") for option in options) else []


def _unquoted(words: Sequence[Word], quotings: int) -> _Source:
    """Join words as a shell does before it parses them again, and note where each character came from."""
    offsets: list[int] = []
    for word in words:
        offsets += _offsets_of_value(word)
        offsets.append(word.end)
    return _Source(" ".join(word.value for word in words), offsets, quotings)


def _offsets_of_value(word: Word) -> list[int]:
    """A value is its text less quotes and backslashes, so the two can be walked side by side."""
    offsets = []
    position, last = 0, len(word.text) - 1
    for character in word.value:
        while position < last and word.text[position] != character and word.text[position] in "\"'\\$\n":
            position += 1
        offsets.append(word.start + min(position, last))
        position += 1
    return offsets


def split_as_written(text: str) -> list[str]:
    """Split a command line at the spaces that lie outside its words, keeping each piece as it is written."""
    words = [word for command in parse(text).commands if not command.inline for word in command.words]
    inside = {position for word in words for position in range(word.start, word.end)}
    marked = "".join("\0" if c.isspace() and position not in inside else c for position, c in enumerate(text))
    return [piece for piece in marked.split("\0") if piece]
