"""The YAML of ordinary frontmatter, read without PyYAML, whose import takes a tenth of a typical run.

It knows nested keys, lists, plain, quoted and block text, and lists of words in brackets. It also knows the
usual ways in which frontmatter is no YAML. At anything else it gives up, and never guesses. A property test
holds it to the values, lines and errors that PyYAML gives.
"""

import json
import re
from typing import Any

from homolog.model.errors import UnreadableFileError
from homolog.syntax.data import Keys, Parsed

_CONSTANTS = {"true": True, "false": False, "null": None, "~": None, "": None}
_LONGEST_NUMBER = 15
_DEEPEST = 12
_INDICATORS = "-?:,[]{}#&*!|>'\"%@`"  # Text that starts with one of these is not plain.

_KEY = r"([A-Za-z_][\w.-]{0,100}+):(?: ++|$)"
_SINGLE_QUOTED = r"'(?:[^']|'')*+'"
_DOUBLE_QUOTED = r'"(?:[^"\\]|\\["\\nt])*+"'
_WORDS = r"""[\w(<./][^\[\]{},:\#?\n]*+"""
_ELEMENT = rf"\s*+({_SINGLE_QUOTED}|{_DOUBLE_QUOTED}|{_WORDS})\s*+(?:,|(?=\]))"


class UnusualYamlError(Exception):
    """The text needs a whole YAML parser."""


def parse_ordinary_yaml(text: str, first_line: int = 1) -> Parsed:
    if not text.replace("\n", "").isprintable():
        raise UnusualYamlError
    reader = _Reader(text, first_line)
    if reader.next_indent() < 0:
        return None, {}
    fields = reader.mapping(0, ())
    if reader.next_indent() >= 0:
        raise UnusualYamlError
    return fields, reader.lines


def plain_value(text: str) -> Any:
    """Return what text without quotes stands for."""
    if text.isdecimal() and len(text) <= _LONGEST_NUMBER:
        return int(text)
    return _CONSTANTS.get(text.lower(), text)


class _Reader:
    def __init__(self, text: str, first_line: int) -> None:
        self.lines: dict[Keys, int] = {}
        self._rows = text.split("\n")
        self._first_line = first_line
        self._index = 0  # Of the next row to read.

    def next_indent(self) -> int:
        """Pass over blank rows and comments, and return the indent of the next row, or -1 at the end."""
        while self._index < len(self._rows):
            row = self._rows[self._index]
            if row.strip() and not row.lstrip().startswith("#"):
                return _indent(row)
            self._index += 1
        return -1

    def mapping(self, indent: int, keys: Keys) -> dict[str, Any]:
        fields = {}
        while self.next_indent() == indent:
            row = self._rows[self._index]
            named = re.compile(_KEY).match(row, indent)
            if not named or len(keys) > _DEEPEST:
                raise UnusualYamlError
            key = str(plain_value(named[1]))
            place = (*keys, key)
            self.lines[place] = self._line
            if rest := row[named.end() :]:
                fields[key] = self._text_or_words(rest, indent, place)
            else:
                self._index += 1
                fields[key] = self._value_below(indent, place)
        return fields

    def _value_below(self, indent: int, keys: Keys) -> Any:
        inner = self.next_indent()
        if inner < indent:
            return None
        start = self._rows[self._index][inner:]
        if start.startswith("- "):
            return self._list(inner, keys)
        if inner == indent:
            return None
        if re.match(_KEY, start):
            return self.mapping(inner, keys)
        if not _is_plain(start) and not start.startswith(("[", "'", '"')):
            raise UnusualYamlError
        return self._text_or_words(start, indent, keys)

    def _list(self, indent: int, keys: Keys) -> list[Any]:
        entries: list[Any] = []
        while self.next_indent() == indent and self._rows[self._index].startswith("- ", indent):
            row = self._rows[self._index]
            rest = row[indent + 1 :].lstrip()
            place = (*keys, len(entries))
            self.lines[place] = self._line
            if re.match(_KEY, rest):
                self._rows[self._index] = rest.rjust(len(row))  # The dash counts as indent.
                entries.append(self.mapping(len(row) - len(rest), place))
            elif rest:
                entries.append(self._text_or_words(rest, indent, place))
            else:
                raise UnusualYamlError
        return entries

    def _text_or_words(self, start: str, indent: int, keys: Keys) -> Any:
        """Read the value that starts on this row with `start`, and goes on in the rows that are indented more."""
        line = self._line
        follows_its_key = re.match(_KEY, self._rows[self._index].lstrip()) is not None
        self._index += 1
        first = self._index
        while self._index < len(self._rows) and _is_within(self._rows[self._index], indent):
            self._index += 1
        rows = self._rows[first : self._index]
        if start.rstrip() in ("|", "|-", ">", ">-"):
            return _block(start.rstrip(), rows, ends_the_text=self._index == len(self._rows))
        if follows_its_key and _is_invalid(start):
            raise UnreadableFileError("is not valid YAML", line)
        text = "\n".join(row.strip() for row in (start, *rows)).rstrip()
        if text.startswith("["):
            return self._words(text, line, keys)
        return _text(text)

    def _words(self, text: str, line: int, keys: Keys) -> list[Any]:
        entries: list[Any] = []
        position, counted = 1, 0
        while element := re.compile(_ELEMENT).match(text, position):
            line += text.count("\n", counted, element.start(1))
            position, counted = element.end(), element.start(1)
            self.lines[(*keys, len(entries))] = line
            entries.append(_text(element[1].rstrip()))
        if text[position:].lstrip() != "]":
            raise UnusualYamlError
        return entries

    @property
    def _line(self) -> int:
        return self._first_line + self._index


def _indent(row: str) -> int:
    return len(row) - len(row.lstrip())


def _is_within(row: str, indent: int) -> bool:
    return not row.strip() or _indent(row) > indent


def _is_plain(text: str) -> bool:
    has_key = ": " in text or text.endswith(":")
    return text[0] not in _INDICATORS and not has_key and " #" not in text


def _is_invalid(start: str) -> bool:
    """Whether a key's value is sure to be no YAML, as `Use when: tagging`, `*.py` and `[a] [b]` are."""
    if start.startswith(("*.", "**", "@", "`")):
        return True
    if start.startswith("["):
        return re.match(r"\[[\w<][\w <>|./=-]*+\] ++[\w\[<(]", start) is not None
    return start[0] not in _INDICATORS and ": " in start.partition(" #")[0]


def _text(text: str) -> Any:
    """Read plain or quoted text. Its rows are joined by spaces."""
    if "\n\n" in text or "\\\n" in text:
        raise UnusualYamlError
    text = text.replace("\n", " ")
    if _is_plain(text):
        return plain_value(text)
    if text[0] == "'" and re.fullmatch(_SINGLE_QUOTED, text):
        return text[1:-1].replace("''", "'")
    if text[0] == '"' and re.fullmatch(_DOUBLE_QUOTED, text):
        return json.loads(text)
    raise UnusualYamlError


def _block(header: str, rows: list[str], *, ends_the_text: bool) -> str:
    """Read the rows under `|`, which keeps their breaks, or `>`, which joins them. `-` drops the last break."""
    if not rows or not rows[0].strip():
        raise UnusualYamlError
    margin = _indent(rows[0])
    if any(row[:margin].strip() for row in rows):
        raise UnusualYamlError
    whole = "\n".join(row[margin:] for row in rows)
    text = whole.rstrip("\n")
    has_last_break = text != whole or not ends_the_text
    if header.startswith(">"):
        if "\n " in text:
            raise UnusualYamlError
        # A lone break becomes a space, and of several the first is dropped.
        text = re.sub(r"\n(\n*)", lambda breaks: breaks[1] or " ", text)
    return f"{text}\n" if has_last_break and not header.endswith("-") else text
