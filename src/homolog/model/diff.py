"""The changed lines of a file. All text here is masked, and holds no unseen character but the tab."""

from typing import Literal, NamedTuple

from homolog.model.harness import Json

Fate = Literal["same", "removed", "added"]

SIGNS: dict[Fate, str] = {"same": " ", "removed": "-", "added": "+"}


class Words(NamedTuple):
    """A run of a line's text."""

    fate: Fate
    text: str


class Line(NamedTuple):
    """A line that was kept, removed or added; or one that was edited, which has words of several fates."""

    before: int | None  # Its number in the old file. None if it was added.
    after: int | None
    words: tuple[Words, ...]

    @property
    def is_edited(self) -> bool:
        return self.before is not None and self.after is not None and not self.is_context

    @property
    def is_context(self) -> bool:
        return all(words.fate == "same" for words in self.words)

    @property
    def old_text(self) -> str:
        return "".join(text for fate, text in self.words if fate != "added")

    @property
    def new_text(self) -> str:
        return "".join(text for fate, text in self.words if fate != "removed")


class Hunk(NamedTuple):
    """Changed lines that lie close together, with a few unchanged ones around them."""

    lines: tuple[Line, ...]

    def to_json(self) -> Json:
        rows = []
        for line in self.lines:
            if line.is_context:
                rows.append(SIGNS["same"] + line.new_text)
                continue
            if line.before is not None:
                rows.append(SIGNS["removed"] + line.old_text)
            if line.after is not None:
                rows.append(SIGNS["added"] + line.new_text)
        return {
            "before": next((line.before for line in self.lines if line.before), None),
            "after": next((line.after for line in self.lines if line.after), None),
            "lines": rows,
            "edits": [_edit_to_json(line) for line in self.lines if line.is_edited],
        }


class FileDiff(NamedTuple):
    path: str
    status: str  # As in `FileChange`.
    renamed_from: str | None = None
    hunks: tuple[Hunk, ...] = ()
    notes: tuple[str, ...] = ()  # Sentences on what lines do not show, and on why there are none.

    @property
    def added(self) -> int:
        return sum(line.after is not None for line in self._changed_lines())

    @property
    def removed(self) -> int:
        return sum(line.before is not None for line in self._changed_lines())

    def _changed_lines(self) -> list[Line]:
        return [line for hunk in self.hunks for line in hunk.lines if not line.is_context]

    def __repr__(self) -> str:
        return f"<FileDiff {self.path!r} +{self.added} -{self.removed}>"

    def to_json(self) -> Json:
        return {
            "path": self.path,
            "status": self.status,
            "renamedFrom": self.renamed_from,
            "added": self.added,
            "removed": self.removed,
            "notes": list(self.notes),
            "hunks": [hunk.to_json() for hunk in self.hunks],
        }


def _edit_to_json(line: Line) -> Json:
    return {
        "line": line.after,
        "removed": [text for fate, text in line.words if fate == "removed"],
        "added": [text for fate, text in line.words if fate == "added"],
    }
