"""Similarity search and drift detection for AI agent harnesses.

Each command is a function of the same name. It returns a record whose `to_json()` is what
`--format json` prints, or raises `HomologError`.
"""

import sys
from typing import TYPE_CHECKING

from homolog.model.version import VERSION

if TYPE_CHECKING:
    from homolog.measure.formula import COST_BAND_USD as COST_BAND_USD
    from homolog.measure.formula import VERDICT_THRESHOLDS as VERDICT_THRESHOLDS
    from homolog.measure.formula import normalize_cost as normalize_cost
    from homolog.measure.formula import verdict_for as verdict_for
    from homolog.model.errors import HomologError as HomologError
    from homolog.model.severity import Severity as Severity
    from homolog.ops.similarity import similarity as similarity

# Each name is imported on first use, so that no command pays for another's dependencies.
_MODULES = {
    "COST_BAND_USD": "homolog.measure.formula",
    "VERDICT_THRESHOLDS": "homolog.measure.formula",
    "normalize_cost": "homolog.measure.formula",
    "verdict_for": "homolog.measure.formula",
    "HomologError": "homolog.model.errors",
    "Severity": "homolog.model.severity",
    "similarity": "homolog.ops.similarity",
}

__all__ = list(_MODULES)
__version__ = VERSION


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'homolog' has no attribute {name!r}")
        __import__(_MODULES[name])
        value = globals()[name] = getattr(sys.modules[_MODULES[name]], name)
        return value
