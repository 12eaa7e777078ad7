"""Text, reduced so that it can be compared and searched but not read back."""

from typing import NamedTuple

from homolog.model.deferred import Deferred


class Sketch(NamedTuple):
    """A uniform sample of a text's 5-grams: every hash up to `ceiling`."""

    total: int  # How many distinct 5-grams there are.
    ceiling: int
    hashes: frozenset[int]

    def __repr__(self) -> str:
        return f"Sketch({len(self.hashes)} of {self.total} 5-grams)"


class Wording(Deferred):
    """What a whole harness says."""

    sketch: Sketch
    terms: dict[str, int]  # The most frequent words of its prompts, with their counts.
