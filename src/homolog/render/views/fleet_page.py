"""The page that `fleet --format html` writes."""

from base64 import b64encode
from collections.abc import Hashable, Iterator

import numpy as np

from homolog.fleets.heatmap import HeatMap
from homolog.model.harness import Json
from homolog.ops.fleet import Family, Fleet
from homolog.render.blocks import Block, Heading, Text, count, percent, some, visible
from homolog.render.html import page
from homolog.render.views.fleet import allows_more, explain, summary

_LISTED = 40  # Of each list in an explanation.


def to_page(result: Fleet) -> str:
    """Draw the result of `fleet(..., heat_map=True)`."""
    return page(
        "fleet",
        "Fleet",
        data=_map(result, result.heat_map) if result.heat_map else None,
        result=result,
        summary=summary(result),
        mapped=len(result.heat_map.names) if result.heat_map else 0,
        explain=lambda member: explain(result, member, _LISTED),
        explain_family=_explain_family,
        allows_more=lambda member: allows_more(result, member),
        percent=percent,
    )


def _explain_family(family: Family) -> Iterator[Block]:
    yield Text(f"{count(len(family.members), 'member')}: {some(family.members, _LISTED)}.")
    if family.guests:
        yield Text(f"Its kit is also in {some(family.guests, _LISTED)}.")
    yield Heading(f"Core: {count(len(family.core), 'part')} that most of them have")
    yield Text(some(family.core, 5 * _LISTED) or "They share text, but under different names.")


def _map(result: Fleet, heat_map: HeatMap) -> Json:
    """Pack the map: a byte for each cell, and a number for each part and each version of one."""
    names, shares, parts = heat_map
    rows = {member.name: row for row, member in enumerate(result.members)}
    # Only nothing is shown as 0%, and only everything as 100%.
    least = np.where(shares > 0, 1, 0)
    most = np.where(shares == 1, 100, 99)
    percents = np.clip(np.rint(shares * 100), least, most).astype(np.uint8)
    labels = {key: visible(part.label) for own in parts for key, part in own.items()}
    numbers: dict[Hashable, int] = {key: number for number, key in enumerate(labels)}

    def number(version: Hashable) -> int:
        return numbers.setdefault(version, len(numbers))

    return {
        "rows": [rows[name] for name in names],
        "percents": b64encode(percents.tobytes()).decode(),
        "labels": list(labels.values()),
        "parts": [
            {numbers[key]: list(map(number, sorted(part.versions, key=str))) for key, part in own.items()}
            for own in parts
        ],
    }
