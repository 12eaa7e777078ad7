"""Finding the sentences of a prompt that forbid or restrict a dangerous action."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from homolog.model.items import Quote
from homolog.semantics.prohibitions import LONGEST, introduces_prohibitions, restricting_words, topics
from homolog.syntax.markdown import MARKER, Span
from homolog.syntax.masking import mask_prose

_SHORTEST_PARAGRAPH = 4
_LONGEST_QUOTE = 400
_MARKUP = rf"^{MARKER}|\*\*|`"
_SENTENCE_BREAK = r" (?<=[.!?;] )(?<!e\.g\. )(?<!i\.e\. )"


class _Found(NamedTuple):
    sentences: tuple[str, ...] = ()
    leads_in: bool = False  # A line such as "Never:" forbids each item of the list under it.


def find_prohibitions(paragraphs: Iterable[Span]) -> Iterator[Quote]:
    under_a_lead_in = False
    for line, paragraph in paragraphs:
        if len(paragraph) >= _SHORTEST_PARAGRAPH:
            sentences, under_a_lead_in = _find_in(paragraph, under_a_lead_in)
            for sentence in sentences:
                yield Quote(sentence, line)


@lru_cache(maxsize=2**13)
def _find_in(paragraph: str, under_a_lead_in: bool) -> _Found:
    """Read one paragraph. An edit leaves most of a prompt's as they were."""
    may_restrict = restricting_words().search
    lowered = paragraph.lower().replace("\u2019", "'")
    is_listed = under_a_lead_in and not paragraph.startswith("#") and bool(re.match(MARKER, paragraph))
    if not (is_listed or may_restrict(lowered)):
        return _Found()
    leads_in = is_listed or introduces_prohibitions(lowered)
    # `topics` reads only the start of a long paragraph, so such a one is always taken apart.
    if len(lowered) < LONGEST and not topics(lowered):
        return _Found((), leads_in)
    found = []
    for sentence in _sentences(paragraph):
        restricts = may_restrict(sentence.lower())
        if (is_listed or restricts) and topics(sentence.lower()):
            text = sentence if restricts else f"Never: {sentence}"
            found.append(text[:_LONGEST_QUOTE])
    return _Found(tuple(found), leads_in)


def _sentences(paragraph: str) -> list[str]:
    """Return a paragraph's sentences, masked and without markup. The markup shows what is quoted, so it goes last."""
    plain = re.sub(_MARKUP, "", mask_prose(paragraph)).replace("\u2019", "'")
    return re.split(_SENTENCE_BREAK, " ".join(plain.split()))
