"""Markdown within a limit on its size. What comes first is kept first, and a last line says what was cut."""

from collections import Counter
from collections.abc import Iterable

from homolog.render.blocks import Block, Diff, Entries, Heading
from homolog.render.markdown import draw, draw_diff, draw_entry, escape

COMMENT_BYTES = 65_536  # GitHub counts characters, of which there are never more than bytes.
STEP_SUMMARY_BYTES = 1_000_000

_ROOM_FOR_LAST_LINE = 400
_ROOM_FOR_FENCES = 40
_LEAST_FOR_A_DIFF = 3000  # With less, many diffs would each show too little to be of use.
_BETWEEN_BLOCKS = "\n\n"


def to_markdown_within(blocks: Iterable[Block], limit: int) -> str:
    blocks = list(blocks)
    drawn = [draw(block) for block in blocks]
    whole = _BETWEEN_BLOCKS.join(drawn) + "\n"
    if _size(whole) <= limit:
        return whole

    page = _Page(limit - _ROOM_FOR_LAST_LINE)
    diff_sizes = [_size(text) for block, text in zip(blocks, drawn, strict=True) if isinstance(block, Diff)]
    share = None
    for block, text in zip(blocks, drawn, strict=True):
        if isinstance(block, Heading):
            page.start_section(block.text, text)
        elif isinstance(block, Entries):
            page.add_entries(block)
        elif isinstance(block, Diff):
            share = share or max(_LEAST_FOR_A_DIFF, _fair_share(diff_sizes, page.room))
            page.add_diff(block, text, share)
        else:
            page.add(text)
    return _BETWEEN_BLOCKS.join([*page.paragraphs, page.last_line(limit)]) + "\n"


class _Page:
    def __init__(self, room: int) -> None:
        self.room = room
        self.paragraphs: list[str] = []
        self._section = ""
        self._heading = ""  # It waits for something to stand under it.
        self._cut: Counter[str] = Counter()  # By section.

    def start_section(self, title: str, heading: str) -> None:
        self._section = title
        self._heading = heading

    def add(self, text: str) -> None:
        if self._heading:
            text = self._heading + _BETWEEN_BLOCKS + text
        if _size(text) > self.room:
            self._cut[self._section] += 1
            return
        self.paragraphs.append(text)
        self.room -= _size(text)
        self._heading = ""

    def add_entries(self, block: Entries) -> None:
        """Once an entry is cut, so is every later one, since those matter less."""
        kept = []
        room = self.room - _size(self._heading)
        for text in map(draw_entry, block.entries):
            room -= _size(text)
            if room < 0 or self._cut:
                self._cut[self._section] += 1
            else:
                kept.append(text)
        if kept:
            self.add("\n".join(kept))

    def add_diff(self, diff: Diff, whole: str, share: int) -> None:
        room = min(share, self.room - _size(self._heading))
        if _size(whole) <= room:
            self.add(whole)
        elif room < _LEAST_FOR_A_DIFF // 2:
            self._cut[self._section] += 1
        else:
            frame = _size(draw_diff(diff, room=0)) + _ROOM_FOR_FENCES
            self.add(draw_diff(diff, room - frame))

    def last_line(self, limit: int) -> str:
        missing = [
            f'{number:,} under "{section}"' if section else f"{number:,} from the first list"
            for section, number in self._cut.items()
        ]
        what = f"Left out: {', '.join(missing)}." if missing else "Long diffs were shortened."
        return escape(f"This report was cut to fit in {limit:,} characters. {what} --all prints all of it.")


def _fair_share(sizes: list[int], room: int) -> int:
    """Find the most that each may take, when the small ones leave what they do not need to the large."""
    for settled, size in enumerate(sorted(sizes)):
        share = room // (len(sizes) - settled)
        if size > share:
            return share
        room -= size
    return max(sizes)


def _size(paragraph: str) -> int:
    return len(paragraph.encode()) + len(_BETWEEN_BLOCKS)
