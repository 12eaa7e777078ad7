"""What a script can do, as far as its text shows."""

from enum import StrEnum
from typing import NamedTuple

from homolog.model.severity import Severity

# The subjects of effects whose target is computed when the script runs.
ANY_HOST = "any host"
ANY_FILE = "any file"
ANY_COMMAND = "a computed command"
VAGUE_SUBJECTS = (ANY_HOST, ANY_FILE, ANY_COMMAND)


class Power(StrEnum):
    NETWORK = "network"
    RUNS_PROGRAM = "runs-program"
    DELETES = "deletes"
    READS_CREDENTIALS = "reads-credentials"
    RUNS_DOWNLOADED = "runs-downloaded"  # It runs what it downloads or decodes.


class Effect(NamedTuple):
    """One use of a power. Two effects are the same when their power and subject are."""

    power: Power
    severity: Severity  # Of gaining it. Low is only listed.
    subject: str  # The host, the program, the path or the credential. It is short and masked.
    line: int
