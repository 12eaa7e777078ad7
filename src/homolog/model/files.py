"""The files of a harness: what each is for, and enough about its bytes to tell whether it changed."""

from enum import StrEnum
from typing import NamedTuple

from homolog.model.deferred import Deferred
from homolog.model.effects import Effect
from homolog.model.wording import Sketch


class Mode(StrEnum):
    PLAIN = "plain"
    EXECUTABLE = "executable"
    LINK = "link"
    SUBMODULE = "submodule"


class Use(StrEnum):
    """Why a file counts. One that counts for several reasons takes the first."""

    DEFINITION = "definition"  # A host reads it, and so has homolog.
    AUTOMATIC = "automatic"  # A hook, a setting or a plugin runs it by itself.
    SUPPORTING = "supporting"  # It belongs to a skill, a command, a local server or a plugin.
    LOOSE = "loose"  # It lies in a host's folder, and belongs to no part.


class Code(Deferred):
    """What is known of a script or a program."""

    language: str  # Empty for a compiled program.
    effects: tuple[Effect, ...]
    problem: str  # Why `effects` may be incomplete; empty if it is not.
    digest: str  # The same when only comments or layout differ.
    sketch: Sketch | None  # None when it is not text.


class File(NamedTuple):
    path: str
    use: Use
    mode: Mode
    digest: str  # Of its bytes, as git names them. For a submodule, the commit.
    text_digest: str  # The same whatever its line ends or encoding.
    code: Code | None = None  # None when it is no script or program.
