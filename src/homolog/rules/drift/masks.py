"""Whether two releases may have masked the same text, each in its own way.

One release shows what the other hides, or hides it under another mark. A mark with a tag stands only for the
text that has that tag. One without stands for any short, plain word, as it does within one release.
"""

import re
from typing import Any

from homolog.syntax.masking.marks import MARK, hidden

_LONGEST_TAGGED = 500
_SHORT_WORD = r"[^\s\"'`$*/?#;&|<>()]{1,19}"


def may_be_the_same(old: Any, new: Any) -> bool:
    """Compare two masked values: texts, or records, lists and dicts of them."""
    if old == new:
        return True
    if isinstance(old, str) and isinstance(new, str):
        return _is_same_text(old, new)
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(may_be_the_same(old[key], new[key]) for key in old)
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        return len(old) == len(new) and all(map(may_be_the_same, old, new))
    return False


def has_mark(value: object) -> bool:
    return re.search(MARK, str(value)) is not None


def _is_same_text(old: str, new: str) -> bool:
    places: tuple[int, int] | None = (0, 0)
    while places:
        in_old, in_new = places
        if in_old == len(old) or in_new == len(new):
            return places == (len(old), len(new))
        places = _step(old, in_old, new, in_new)
    return False


def _step(old: str, in_old: int, new: str, in_new: int) -> tuple[int, int] | None:
    """Pass one character or one masked value on each side. Return None if the two differ."""
    old_mark = re.compile(MARK).match(old, in_old)
    new_mark = re.compile(MARK).match(new, in_new)
    if old_mark and new_mark:
        is_same = _tag_of(new_mark[0]) in ("", _tag_of(old_mark[0]))
        return (old_mark.end(), new_mark.end()) if is_same else None
    if old_mark:
        end = _end_of_value(old_mark[0], new, in_new)
        return (old_mark.end(), end) if end else None
    if new_mark:
        end = _end_of_value(new_mark[0], old, in_old)
        return (end, new_mark.end()) if end else None
    return (in_old + 1, in_new + 1) if old[in_old] == new[in_new] else None


def _end_of_value(mark: str, text: str, start: int) -> int | None:
    """Return where the value that a mark stands for ends, if it is what starts here."""
    tag = _tag_of(mark)
    if not tag:
        word = re.compile(_SHORT_WORD).match(text, start)
        return word.end() if word else None
    for end in range(start + 1, min(len(text), start + _LONGEST_TAGGED) + 1):
        if _tag_of(hidden(text[start:end])) == tag:
            return end
    return None


def _tag_of(mark: str) -> str:
    return mark.removesuffix(">").partition("-")[2]
