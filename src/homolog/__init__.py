"""Similarity search and drift detection for AI agent harnesses.

Each command is a function of the same name. It returns a record whose `to_json()` is what
`--format json` prints, or raises `HomologError`.
"""

import sys
from typing import TYPE_CHECKING

from homolog.model.version import VERSION

if TYPE_CHECKING:
    from homolog.formula import COST_BAND_USD as COST_BAND_USD
    from homolog.formula import VERDICT_THRESHOLDS as VERDICT_THRESHOLDS
    from homolog.formula import normalize_cost as normalize_cost
    from homolog.formula import verdict_for as verdict_for
    from homolog.model.errors import HomologError as HomologError
    from homolog.model.severity import Severity as Severity
    from homolog.ops.audit import audit as audit
    from homolog.ops.compat import compat as compat
    from homolog.ops.drift import drift as drift
    from homolog.ops.export import export as export
    from homolog.ops.fleet import fleet as fleet
    from homolog.ops.graph import graph as graph
    from homolog.ops.history import history as history
    from homolog.ops.index import index as index
    from homolog.ops.listing import list as list
    from homolog.ops.recommend import recommend as recommend
    from homolog.ops.remove import remove as remove
    from homolog.ops.search import search as search
    from homolog.ops.similarity import similarity as similarity
    from homolog.store.database import Store as Store

# Each name is imported on first use, so that no command pays for another's dependencies.
_MODULES = {
    "COST_BAND_USD": "homolog.formula",
    "VERDICT_THRESHOLDS": "homolog.formula",
    "normalize_cost": "homolog.formula",
    "verdict_for": "homolog.formula",
    "HomologError": "homolog.model.errors",
    "Severity": "homolog.model.severity",
    "similarity": "homolog.ops.similarity",
    "audit": "homolog.ops.audit",
    "drift": "homolog.ops.drift",
    "history": "homolog.ops.history",
    "index": "homolog.ops.index",
    "search": "homolog.ops.search",
    "list": "homolog.ops.listing",
    "remove": "homolog.ops.remove",
    "export": "homolog.ops.export",
    "fleet": "homolog.ops.fleet",
    "recommend": "homolog.ops.recommend",
    "graph": "homolog.ops.graph",
    "compat": "homolog.ops.compat",
    "Store": "homolog.store.database",
}

__all__ = [*_MODULES]
__version__ = VERSION


def __dir__() -> tuple[str, ...]:
    return (*__all__, "__version__")


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'homolog' has no attribute {name!r}")
        __import__(_MODULES[name])
        value = globals()[name] = getattr(sys.modules[_MODULES[name]], name)
        return value
