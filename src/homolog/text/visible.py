"""Spelling out the characters that could move the cursor, break a line or hide text."""

import re

# Python calls these printable, but they are drawn as nothing or as a blank.
_BLANK = r"""(?x)
      [\u115f\u1160\u3164\uffa0\u2800]                # Hangul fillers, and the empty Braille cell
    | [\u034f\u17b4\u17b5\u180b-\u180f]               # joiners and vowels that have no shape
    | [\ufe00-\ufe0d\U000e0100-\U000e01ef]            # variation selectors
    | (?<![\u203c-\u3299\U0001f000-\U0001faff]) [\ufe0e\ufe0f] (?!\u20e3)   # and these two, but for in an emoji
"""


def visible(text: str) -> str:
    if not text.isprintable():
        text = "".join(character if character.isprintable() else _spell(character) for character in text)
    if text.isascii():
        return text
    return re.sub(_BLANK, lambda blank: _spell(blank[0]), text)


def _spell(character: str) -> str:
    return character.encode("unicode_escape").decode()
