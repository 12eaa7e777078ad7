"""The words in which two lines, or two commands, differ. It is given only text that is already masked."""

import re
from collections.abc import Iterable

from homolog.compare.align import align
from homolog.model.diff import Words
from homolog.syntax.masking.marks import MARK

_TOKEN = rf"{MARK}|\w+(?:[.'-][a-zA-Z0-9]\w*)*|\s+|."
_LONGEST_JOINT = 2  # Characters. So short a run between two changes is easier to read as part of them.
_CONTEXT = 60  # The characters kept on each side of a change, when a long text is shortened.
_GAP = " … "


def changed_words(old: str, new: str) -> list[Words]:
    old_tokens = re.findall(_TOKEN, old)
    new_tokens = re.findall(_TOKEN, new)
    stretches = align(old_tokens, new_tokens)
    words: list[Words] = []
    removed: list[str] = []
    added: list[str] = []
    for position, stretch in enumerate(stretches):
        old_text = "".join(old_tokens[stretch.old.start : stretch.old.stop])
        new_text = "".join(new_tokens[stretch.new.start : stretch.new.stop])
        is_joint = 0 < position < len(stretches) - 1 and len(old_text) <= _LONGEST_JOINT
        if stretch.is_same and not is_joint:
            words += [*_replacement(removed, added), Words("same", old_text)]
            removed, added = [], []
        else:
            removed.append(old_text)
            added.append(new_text)
    return words + _replacement(removed, added)


def kept_share(words: Iterable[Words]) -> float:
    """Return how much of the shorter text is also in the other, from 0 to 1. Spaces and masks do not count."""
    sizes = {"same": 0, "removed": 0, "added": 0}
    for fate, text in words:
        sizes[fate] += len(re.sub(rf"{MARK}|\s+", "", text))
    shorter = sizes["same"] + min(sizes["removed"], sizes["added"])
    return sizes["same"] / shorter if shorter else 1.0


def near_changes(words: list[Words], context: int = _CONTEXT) -> list[Words]:
    """Shorten each long run of unchanged text to the ends that touch a change."""
    shortened = []
    for position, (fate, text) in enumerate(words):
        start = text[:context] if position > 0 else ""
        end = text[-context:] if position < len(words) - 1 else ""
        if fate == "same" and len(text) > len(start) + len(end) + context // 2:
            gap = _GAP if start and end else _GAP.strip()
            text = start + gap + end
        shortened.append(Words(fate, text))
    return shortened


def _replacement(removed: list[str], added: list[str]) -> list[Words]:
    both = [Words("removed", "".join(removed)), Words("added", "".join(added))]
    return [words for words in both if words.text]
