"""What is kept of a prompt's body: its headings, what it forbids, runs and calls, and what hides in it."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from homolog.model import limits
from homolog.model.inventory import Quote
from homolog.read.file import digest
from homolog.semantics.prohibitions import LONGEST, RESTRICTS, introduces_prohibitions, topics
from homolog.syntax.masking import is_placeholder, issued_tokens, mask

_TITLES = 24
_SUMMARY = 300
_SENTENCE = 400
_INVISIBLE = (
    "[\u200b-\u200d\u2060-\u2064\ufeff\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f\U000e0100-\U000e01ef]++"
)
_BULLET = r"[ \t>]*+(?:[-*+]|\d+[.)]|#+|\|)\s"


class Features(NamedTuple):
    digest: str  # Of its words, whatever the spacing.
    words: int
    summary: str
    titles: tuple[str, ...]
    prohibitions: tuple[Quote, ...]
    runs: tuple[Quote, ...]
    calls: tuple[str, ...]
    tokens: tuple[tuple[int, str], ...]


# Two revisions of a harness have most of their prompts in common, and so do the members of a fleet.
_recent: dict[tuple[str, int], Features] = {}


def features(body: str, first_line: int) -> Features:
    key = (digest(body), first_line)
    found = _recent.get(key)
    if found is None:
        words = body.split()
        found = Features(
            digest(" ".join(words)),
            len(words),
            summary(body),
            titles(body),
            prohibitions(body, first_line),
            runs(body, first_line),
            calls(body),
            tuple(find_tokens(body, first_line)),
        )
        if len(_recent) >= limits.HARNESS_FILES:
            _recent.clear()
        _recent[key] = found
    return found


def titles(body: str) -> tuple[str, ...]:
    outside_code = "\n" + "\n".join(body.split("```")[::2])
    found = islice(re.finditer(r"\n#{1,3} ++([^\n]{1,100})", outside_code), _TITLES)
    return tuple(mask("\n".join(title[1].strip() for title in found)).splitlines())


def summary(body: str) -> str:
    """Return the opening prose, for a prompt that has no description."""
    rows = (row for row in "".join(body[:4000].split("```")[::2]).split("\n") if row[:1].isalpha())
    return mask(" ".join(" ".join(rows).split())[: 2 * _SUMMARY])[:_SUMMARY]


def calls(body: str) -> tuple[str, ...]:
    return tuple(sorted({mask(name) for name in set(re.findall(r"mcp__[\w-]{1,80}?__[\w-]{1,80}", body))}))


def runs(body: str, first_line: int) -> tuple[Quote, ...]:
    """Find the commands that a host runs on invocation: !`this`, a fence opened with !, and !{this}."""
    if "!`" not in body and "```!" not in body and "!{" not in body:
        return ()
    found = re.finditer(r"(?<!\S)!`([^`\n]++)`|```!\n([^`]++)```|!\{([^{}]++)\}", body)
    return tuple(
        Quote(mask("".join(m.groups("")).strip()), line) for m, line in _numbered(body, found, first_line)
    )


def prohibitions(body: str, first_line: int) -> tuple[Quote, ...]:
    """Find the sentences that forbid or restrict a dangerous action."""
    found = []
    lead = ""  # A line such as "Never:" forbids each item of the list under it.
    for number, paragraph in _paragraphs(body, first_line):
        lowered = paragraph.lower().replace("\u2019", "'")
        listed = lead and re.match(_BULLET, paragraph) and not paragraph.startswith("#")
        if not listed:
            lead = ""
            if not RESTRICTS.search(lowered):
                continue
            if introduces_prohibitions(lowered):
                lead = "Never: "
        if len(lowered) < LONGEST and not topics(lowered):
            continue
        plain = " ".join(re.sub(rf"^{_BULLET}|\*\*|`", "", mask(paragraph)).replace("\u2019", "'").split())
        for sentence in re.split(r"(?<=[.!?;])(?<!e\.g\.)(?<!i\.e\.) ", plain):
            restricts = RESTRICTS.search(sentence.lower())
            if (listed or restricts) and topics(sentence.lower()):
                found.append(Quote((sentence if restricts else lead + sentence)[:_SENTENCE], number))
    return tuple(found)


def find_tokens(text: str, first_line: int = 1) -> Iterator[tuple[int, str]]:
    """Yield the line and the mask of each credential that is no placeholder."""
    real = (m for m in issued_tokens(text) if not is_placeholder(m[0]) and any(map(str.isdigit, m[0])))
    return ((line, mask(m[0])) for m, line in _numbered(text, sorted(real, key=re.Match.start), first_line))


def find_invisible(text: str) -> Iterator[tuple[int, str]]:
    """Yield the line and the characters of each run that a model reads and a reviewer cannot see."""
    if not text.isascii():
        hiding = (match for match in re.finditer(_INVISIBLE, text) if not _is_typography(match))
        yield from ((line, match[0]) for match, line in _numbered(text, hiding, 1))


def _is_typography(match: re.Match[str]) -> bool:
    """Joiners shape emoji and many scripts, tags spell three flags, and selectors choose an ideograph's form."""
    run, before = match[0], match.string[match.start() - 1 : match.start()]
    if before == "\U0001f3f4" and len(run) == 6 and run.endswith("\U000e007f"):
        return True
    return len(run) == 1 and not before.isascii() and (run in "\u200b\u200c\u200d" or run >= "\U000e0100")


def _paragraphs(body: str, line: int) -> Iterator[tuple[int, str]]:
    """Yield each paragraph, heading and list item with its line. What is commented out is not loaded."""
    if "<!--" in body:
        body = re.sub(r"(?s)<!--.*?(?:-->|\Z)", lambda comment: "\n" * comment[0].count("\n"), body)
    for paragraph in re.split(r"\n(?![ \t]*+[^\W\d_])|\n(?<=[\n.:]\n)", body):
        if len(paragraph) > 3:
            yield line + paragraph.startswith("\n"), paragraph
        line += paragraph.count("\n") + 1


def _numbered(text: str, matches: Iterable[re.Match[str]], line: int) -> Iterator[tuple[re.Match[str], int]]:
    position = 0
    for match in matches:
        line += text.count("\n", position, match.start())
        position = match.start()
        yield match, line
