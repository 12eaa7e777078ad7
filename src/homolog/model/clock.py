"""The time on reports. SOURCE_DATE_EPOCH fixes it, so that output can be reproduced."""

import os
import time

from homolog.model.errors import UsageError

_YEAR_10000 = 253_402_300_800


def is_fixed() -> bool:
    return bool(os.environ.get("SOURCE_DATE_EPOCH"))


def now() -> float:
    """Return seconds since the epoch."""
    if not is_fixed():
        return time.time()
    fixed = os.environ["SOURCE_DATE_EPOCH"]
    if not fixed.isdecimal() or float(fixed) >= _YEAR_10000:
        raise UsageError(f"SOURCE_DATE_EPOCH must be a whole number of seconds, not {fixed!r}")
    return float(fixed)


def timestamp(seconds: float | None = None) -> str:
    """Spell a moment, by default now, as ISO 8601 in UTC."""
    whole, millis = divmod(round((now() if seconds is None else seconds) * 1000), 1000)
    return f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(whole))}.{millis:03d}Z"
