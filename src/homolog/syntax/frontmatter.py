"""YAML, and the frontmatter of a Markdown file as leniently as hosts read it.

Values are built from the parser's events and not by its loader, which gives no lines, expands aliases without
bound, overflows the C stack on deep nesting, and reads `no` as false and `1.10` as a number.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from homolog.model import limits
from homolog.model.errors import LimitError, UnreadableFileError
from homolog.syntax.data import Keys, Parsed

_CONSTANTS = {"true": True, "false": False, "null": None, "~": None, "": None}
_FENCED = re.compile(r"\s*+---[ \t]*+\n(?:(.*?\n)??---[ \t]*+(?:\n|\Z))?", re.DOTALL)
_ENTRY = re.compile(r"([A-Za-z_][\w.-]*+)[ \t]*+:(?:[ \t]++|$)(.*)")
# A line that YAML could only read as a name and then plain text, quoted text, or a list of words.
_QUOTED = r"""'[^']*+'|"[^"\\]*+\""""
_WORD = rf"[A-Za-z][\w./-]*+|{_QUOTED}"
_SIMPLE = re.compile(
    rf"[A-Za-z][\w-]*+: ++(?:[A-Za-z](?:[^:#\t]|:(?=\S))*+|{_QUOTED}|\[(?:(?:{_WORD})(?:, ?(?:{_WORD}))*+)?\])"
)


class Frontmatter(NamedTuple):
    fields: dict[str, Any]
    lines: dict[Keys, int]
    body: str
    body_line: int
    present: bool = True
    broken: UnreadableFileError | None = None  # Then `fields` holds what could be picked out of it.


def split_frontmatter(text: str) -> Frontmatter:
    fenced = _FENCED.match(text)
    if not fenced:
        return Frontmatter({}, {}, text, 1, present=False)
    first = text.count("\n", 0, text.index("---")) + 2
    if fenced[0].count("---") < 2:
        error = UnreadableFileError("has frontmatter that is never closed with ---", first - 1)
        return Frontmatter({}, {}, text, 1, broken=error)
    header, body, body_line = fenced[1] or "", text[fenced.end() :], fenced[0].count("\n") + 1
    rows = header.split("\n")[:-1]
    # Most headers need no parser, and importing one takes a tenth of a typical run.
    if not all(map(_SIMPLE.fullmatch, rows)):
        try:
            fields, lines = parse_yaml(header, first)
            if isinstance(fields, dict) or fields is None:
                return Frontmatter(fields or {}, lines, body, body_line)
        except UnreadableFileError:
            pass
    return _by_entry(rows, first, Frontmatter({}, {}, body, body_line))


def _by_entry(rows: list[str], first: int, result: Frontmatter) -> Frontmatter:
    """Read each top-level entry by itself. One that is not YAML is the text after its colon."""
    for number, entry in _entries(rows, first):
        named = _ENTRY.match(entry[0])
        if named and len(entry) == 1 and _SIMPLE.fullmatch(entry[0]):
            is_list = named[2].startswith("[")
            values = [_scalar(value) for value in (re.findall(_WORD, named[2]) if is_list else [named[2]])]
            result.fields[named[1]] = values if is_list else values[0]
            result.lines[named[1],] = number
            continue
        try:
            fields, lines = parse_yaml("\n".join(entry), number)
        except UnreadableFileError:
            fields = None
        if isinstance(fields, dict) and (named or entry[0].startswith(("'", '"'))):
            result.fields.update(fields)
            result.lines.update(lines)
        elif named and named[2].strip():
            result.fields[named[1]] = " ".join(" ".join([named[2], *entry[1:]]).split())
            result.lines[named[1],] = number
        elif not result.broken:
            result = result._replace(broken=UnreadableFileError("has frontmatter that is not YAML", number))
    return result


def _entries(rows: list[str], first: int) -> list[tuple[int, list[str]]]:
    entries: list[tuple[int, list[str]]] = []
    for number, row in enumerate(rows, first):
        skippable = not row.strip() or row.startswith("#")
        if entries and (skippable or row.startswith((" ", "\t", "- ", "]", "}"))):
            entries[-1][1].append("" if skippable else row)
        elif not skippable:
            entries.append((number, [row]))
    return entries


def parse_yaml(text: str, first_line: int = 1) -> Parsed:
    import yaml

    lines: dict[Keys, int] = {}
    anchors: dict[str, tuple[Any, int]] = {}
    nodes = aliased = 0

    def children(end: type) -> Iterator[Any]:
        while not isinstance(event := next(events), end):
            yield event

    def build(event: Any, keys: Keys) -> Any:
        nonlocal nodes, aliased
        if len(keys) > limits.NESTING:
            raise limits.too_deep()
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise UnreadableFileError("is not valid YAML", lines.get(keys))
            value, size = anchors[event.anchor]
            nodes, aliased = nodes + size, aliased + size
            if aliased > limits.ALIAS_NODES:
                raise LimitError(f"its YAML aliases expand past the limit of {limits.ALIAS_NODES:,} nodes")
            return value
        before = nodes
        if isinstance(event, yaml.ScalarEvent):
            value = event.value if event.style else _plain(event.value)
            nodes += len(event.value) // 64  # A long text weighs as much as many short ones.
        elif isinstance(event, yaml.SequenceStartEvent):
            value = []
            for child in children(yaml.SequenceEndEvent):
                lines[(*keys, len(value))] = first_line + child.start_mark.line
                value.append(build(child, (*keys, len(value))))
        else:
            value = {}
            for child in children(yaml.MappingEndEvent):
                key = str(build(child, (*keys, "")))
                lines[(*keys, key)] = first_line + child.start_mark.line
                entry = build(next(events), (*keys, key))
                if key == "<<" and isinstance(entry, dict):
                    value = entry | value
                else:
                    value[key] = entry
        nodes += 1
        if event.anchor:
            anchors[event.anchor] = (value, nodes - before)
        return value

    try:
        events = yaml.parse(text, yaml.CBaseLoader)
        documents = [build(event, ()) for event in events if isinstance(event, yaml.NodeEvent)]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise UnreadableFileError("is not valid YAML", first_line + mark.line if mark else None) from None
    return documents[0] if documents else None, lines


def _scalar(text: str) -> Any:
    return text[1:-1] if text[0] in "'\"" else _plain(text.rstrip(" "))


def _plain(text: str) -> Any:
    return int(text) if text.isdecimal() and len(text) < 16 else _CONSTANTS.get(text.lower(), text)
