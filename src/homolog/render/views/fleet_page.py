"""The page that `fleet --format html` writes."""

from base64 import b64encode
from collections.abc import Hashable, Iterator

import numpy as np
from numpy.typing import NDArray

from homolog.fleets.heatmap import HeatMap, Holding
from homolog.model.harness import Json
from homolog.ops.fleet import Family, Fleet
from homolog.render.blocks import Block, Heading, Text, count, percent, some, visible
from homolog.render.html import page
from homolog.render.views.fleet import allows_more, explain, summary

_LISTED = 40  # Of each list in an explanation.
_CORE_LISTED = 200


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
    yield Text(some(family.core, _CORE_LISTED) or "They share text, but under different names.")


def _map(result: Fleet, heat_map: HeatMap) -> Json:
    """Pack the map: a byte for each cell, and a number for each part and each version of one."""
    rows = {member.name: row for row, member in enumerate(result.members)}
    labels = {identity: visible(part.label) for own in heat_map.parts for identity, part in own.items()}
    # A part's number is the position of its label. Versions take the numbers after those.
    numbers: dict[Hashable, int] = {identity: number for number, identity in enumerate(labels)}

    def numbered_versions(part: Holding) -> list[int]:
        return [numbers.setdefault(version, len(numbers)) for version in sorted(part.versions, key=str)]

    return {
        "rows": [rows[name] for name in heat_map.names],
        "percents": b64encode(_percents(heat_map).tobytes()).decode(),
        "labels": list(labels.values()),
        "parts": [
            {numbers[identity]: numbered_versions(part) for identity, part in own.items()}
            for own in heat_map.parts
        ],
    }


def _percents(heat_map: HeatMap) -> NDArray[np.uint8]:
    """Round each share to a whole percentage, but never up to 100 or down to 0."""
    least = np.where(heat_map.shares > 0, 1, 0)
    most = np.where(heat_map.shares == 1, 100, 99)
    return np.clip(np.rint(heat_map.shares * 100), least, most).astype(np.uint8)
